# frozen_string_literal: true

module PacelineProbe
  # Lets rows be inserted into a copy in any order.
  module ForeignKeys
    # Only a superuser may switch PostgreSQL's off, so there they are dropped and put back.
    #
    #: (untyped) { () -> void } -> void
    def self.without(connection, &work)
      postgresql = connection.respond_to?(:reset_pk_sequence!)
      return connection.disable_referential_integrity(&work) unless postgresql

      keys = connection.select_rows(<<-SQL)
        SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid)
        FROM pg_constraint WHERE contype = 'f' AND conparentid = 0
      SQL
      keys.each do |table, key, _|
        connection.execute("ALTER TABLE #{table} DROP CONSTRAINT #{key}")
      end
      yield
      keys.each do |table, key, definition|
        connection.execute("ALTER TABLE #{table} ADD CONSTRAINT #{key} #{definition}")
      end
    end
  end
end
