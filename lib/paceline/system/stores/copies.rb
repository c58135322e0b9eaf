# frozen_string_literal: true

module Paceline
  module Stores
    # An app's databases, each with a copy for every box.
    class Copies
      # @rbs @configs: Hash[String, Config]
      # @rbs @engines: Engines
      # @rbs @suffix: String
      # @rbs @filled: Array[Config]?

      # The suffix keeps them apart from other copies in the same box.
      #
      #: (Hash[String, Config], Engines, ?String) -> void
      def initialize(configs, engines, suffix = "")
        @suffix = suffix
        @configs = configs
        @engines = engines
      end

      #: () -> Config?
      def primary = @configs.values.first

      # The names of the databases that have no tables yet.
      #
      #: () -> Array[String]
      def empty
        full = filled.map { |config| slot(config) }
        writers = @configs.values.reject(&:replica?)
        writers.reject { |config| full.include?(slot(config)) }.map(&:name)
      end

      # Gives a box its databases. The block copies each one that has data.
      #
      #: (Sandbox::Box) { (Engines::engine, Config, String) -> void } -> void
      def make(box)
        distinct.each do |config|
          place = place(config, box)
          if filled.include?(config)
            yield engine(config), config, place
          else
            engine(config).create(config, place)
          end
        end
      end

      # With `shared`, the primary database is left out.
      #
      #: (Sandbox::Box, Sandbox::Box, ?shared: bool) -> void
      def duplicate(from, to, shared: false)
        distinct.drop(shared ? 1 : 0).each do |config|
          engine(config).duplicate(config, place(config, from), place(config, to))
        end
      end

      #: (Sandbox::Box, read_only: bool) -> void
      def seal(box, read_only:)
        distinct.each do |config|
          engine(config).seal(place(config, box), read_only && config == primary)
        end
      end

      # `connections` are those that the variant may open to each database.
      #
      #: (String, Integer) -> void
      def reserve(variant, connections)
        @configs.values.group_by { |config| engine(config) }
          .each { |engine, configs| engine.reserve(variant, connections * configs.size) }
      end

      #: (String) -> void
      def release(variant) = @configs.each_value { |config| engine(config).release(variant) }

      #: () -> Array[Server]
      def servers
        used = distinct.map { |config| engine(config) }
        @engines.servers.select { |server| used.include?(server) }
      end

      #: (Sandbox::Box) -> void
      def drop(box) = distinct.each { |config| engine(config).remove(place(config, box)) }

      # For the probe: each database's name, whose data it has, where its copy is, and whether the
      # user has named its driver.
      # With `shared`, the primary database is that box's, and is only read.
      #
      #: (Sandbox::Box, ?shared: Sandbox::Box?) -> Array[Engines::plan]
      def plan(box, shared: nil)
        @configs.map do |name, config|
          owner = shared if slot(config) == primary&.name
          engine(config).plan(config, place(config, owner || box)).merge(
            "name" => name, "like" => [config.env, config.name],
            "shared" => !owner.nil?, "driver" => config.values.key?("driver")
          )
        end
      end

      # The same copies, read through another of their engine's drivers.
      #
      #: (Config) -> Copies
      def with_driver(driver)
        changes = {"adapter" => driver.adapter, "driver" => "true"}
        configs = @configs.transform_values do |own|
          (own.engine == driver.engine) ? own.with(changes) : own
        end
        Copies.new(configs, @engines)
      end

      # Empty databases in their place, on another server or engine.
      #
      #: (Config) -> Copies
      def beside(other)
        configs = @configs.transform_values do |own|
          own.with("writer" => slot(own)).beside(other).with("driver" => "true")
        end
        Copies.new(configs, @engines, "_moved")
      end

      private

      #: (Config) -> Engines::engine
      def engine(config) = @engines.of(config)

      #: (Config, Sandbox::Box) -> String
      def place(config, box) = engine(config).place(box, slot(config) + @suffix)

      # One configuration for each copy.
      #
      #: () -> Array[Config]
      def distinct = @configs.values.select { |config| slot(config) == config.name }

      #: () -> Array[Config]
      def filled = @filled ||= distinct.select { |config| engine(config).filled?(config) }

      # Configurations that share a database share its copy, which has the first one's name.
      #
      #: (Config) -> String
      def slot(config)
        writer = config["writer"]
        return (writer == config.name) ? writer : slot(@configs.fetch(writer)) if writer

        own = engine(config)
        source = own.source(config)
        return config.name unless source

        neighbours = @configs.values.select { |other| engine(other).equal?(own) }
        neighbours.find { |other| own.source(other) == source }&.name.to_s
      end
    end
  end
end
