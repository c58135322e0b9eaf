# frozen_string_literal: true

module PacelineProbe
  # Rails' tasks connect to another database to create or drop one, and the probe refuses
  # that. A copy always exists, so db:create does nothing, and db:drop empties it.
  module CopyTasks
    # Before PostgreSQL 15, the schema `public` is the superuser's, and only its tables can go.
    POSTGRESQL = <<-SQL
      SELECT format('DROP SCHEMA %I CASCADE', nspname) ||
        CASE nspname WHEN 'public' THEN '; CREATE SCHEMA public' ELSE '' END
      FROM pg_namespace
      WHERE nspname !~ '^(pg_|information_schema$)' AND pg_has_role(nspowner, 'USAGE')
      UNION ALL
      SELECT format('DROP TABLE IF EXISTS %I.%I CASCADE', schemaname, tablename)
      FROM pg_tables WHERE schemaname = 'public'
    SQL
    MYSQL = <<-SQL
      SELECT concat('DROP ', if(table_type = 'VIEW', 'VIEW', 'TABLE'),
        ' `', replace(table_name, '`', '``'), '`')
      FROM information_schema.tables
      WHERE table_schema = database() AND table_name <> 'paceline_mark'
      UNION ALL
      SELECT concat('DROP ', routine_type, ' `', replace(routine_name, '`', '``'), '`')
      FROM information_schema.routines WHERE routine_schema = database()
    SQL

    # @rbs @db_config: untyped
    # @rbs @configuration: untyped

    #: (*untyped) -> void
    def create(*_arguments)
      ActiveRecord::Base.establish_connection(@db_config || @configuration)
    end

    #: () -> void
    def drop
      create
      pool = ActiveRecord::Base.connection_pool
      pool.with_connection do |connection|
        if connection.adapter_name.start_with?("Postg", "PostGIS")
          connection.select_values(POSTGRESQL).each { |statement| connection.execute(statement) }
        else
          connection.disable_referential_integrity do
            connection.select_values(MYSQL).each { |statement| connection.execute(statement) }
          end
        end
      end
      pool.disconnect!
    end

    #: () -> void
    def purge
      drop
    end

    %w[PostgreSQL MySQL].each do |engine|
      Hooks.on("ActiveRecord::Tasks::#{engine}DatabaseTasks") { |tasks| tasks.prepend(CopyTasks) }
    end
  end
end
