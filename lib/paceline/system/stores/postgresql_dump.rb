# frozen_string_literal: true

module Paceline
  module Stores
    # Changes the first statements of a dump, so that an ordinary account can restore it on
    # the server that it came from.
    module PostgresqlDump
      # Extensions that only watch or maintain a database. An app's pages do not need them,
      # and most servers let only a superuser create them.
      TOOLS = %w[
        adminpack amcheck dblink hypopg pageinspect pg_buffercache pg_cron pg_freespacemap
        pg_prewarm pg_qualstats pg_repack pg_stat_kcache pg_stat_monitor pg_stat_statements
        pg_visibility pg_wait_sampling pg_walinspect pgaudit pgrowlocks pgstattuple
      ].freeze #: Array[String]
      TOOL = /\ACREATE EXTENSION IF NOT EXISTS (#{TOOLS.join("|")}) WITH SCHEMA \w+;$/

      # A newer pg_dump turns off timeouts that an older server does not have.
      TIMEOUT = /\ASET \w+_timeout = 0;$/

      # From here on, a line may be part of the user's rows or functions.
      BODY = /\A(COPY |CREATE (?!SCHEMA|COLLATION|EXTENSION))/

      class << self
        #: (IO, IO) -> void
        def copy(dump, target)
          dump.each_line do |line|
            target.write((line.match?(TOOL) || line.match?(TIMEOUT)) ? optional(line) : line)
            break if line.match?(BODY)
          end
          IO.copy_stream(dump, target)
        end

        private

        #: (String) -> String
        def optional(statement)
          "DO $$ BEGIN #{statement.chomp} EXCEPTION WHEN OTHERS THEN NULL; END $$;\n"
        end
      end
    end
  end
end
