# frozen_string_literal: true

require_relative "../foreign_keys"
%w[
  problem engine sqlite postgresql mysql table link models links lookups new_values unique_keys
  insertion
].each { |part| require_relative part }

module PacelineProbe
  module Rows
    # Multiplies the tables of an app's databases.
    class Multiplier
      BOOKKEEPING = /(schema_migrations|ar_internal_metadata|data_migrations|paceline_mark)\z/

      # These grow only if they are named. More jobs would run, and more blobs would have no files.
      LEFT_ALONE = /\A(
        (solid_queue|solid_cache|solid_cable|que)_\w+ | good_job\w+ | delayed_jobs |
        active_storage_(blobs|variant_records)
      )\z/x

      # @rbs @factors: Hash[String, Integer]
      # @rbs @engines: Array[Engine]
      # @rbs @room_mb: Integer?

      # The factors are by table. That of the empty name is for all other tables.
      #
      #: (Array[untyped], Hash[String, Integer], Integer?) -> void
      def initialize(connections, factors, room_mb)
        @engines = connections.map { |connection| Engine.for(connection) }
        @factors = factors
        @room_mb = room_mb
      end

      # Returns each multiplied table's rows, before and after. A lookup table has as many after.
      #
      #: () -> Hash[String, Array[Integer]]
      def run
        tables = @engines.flat_map { |engine| tables_of(engine) }
        check_names(tables.map(&:name).uniq)
        growing = tables.select(&:grows?)
        plan(tables)
        insert(tables.map { |table| Insertion.new(table) }.select(&:needed?))
        growing.group_by(&:name).transform_values do |same|
          [same.sum(&:count), same.sum { |table| table.select("count(*)").first.to_i }]
        end
      end

      private

      #: (Engine) -> Array[Table]
      def tables_of(engine)
        engine.table_names.grep_v(BOOKKEEPING).sort.map do |name|
          usual = name.match?(LEFT_ALONE) ? 1 : @factors.fetch("", 1)
          Table.new(engine, name, @factors.fetch(name, usual))
        end
      end

      #: (Array[String]) -> void
      def check_names(names)
        unknown = (@factors.keys - [""] - names).first
        return unless unknown

        details = {"code" => "not_found", "typed" => unknown, "valid" => names}
        raise Problem.new("rows.#{unknown} names no table of the app.", details)
      end

      # A full disk can bring a server down.
      #
      #: (Array[Table]) -> void
      def check_room(tables)
        room = @room_mb
        needed = tables.sum { |table| table.engine.bytes(table) * (table.factor - 1) } >> 20
        return if room.nil? || needed <= room

        message = "The new rows need about #{needed} MB in each copy of the data, " \
          "and the disk has room for #{room} MB in each."
        remedy = "Use a smaller factor, multiply only some tables, or make room."
        raise Problem.new(message, {"code" => "disk_full", "remedy" => remedy})
      end

      #: (Array[Table]) -> void
      def plan(tables)
        models = Models.new
        links = Links.new(tables, models)
        links.find
        Lookups.new(tables, @factors.keys).find.each { |table| table.factor = 1 }
        check_room(tables.select(&:grows?))
        UniqueKeys.new(tables, models, links.referenced).settle
      end

      #: (Array[Insertion]) -> void
      def insert(insertions)
        insertions.group_by { |insertion| insertion.table.engine }.each do |engine, own|
          engine.inserting_into(own.map(&:table)) { own.each(&:run) }
        end
      end
    end
  end
end
