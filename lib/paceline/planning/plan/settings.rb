# frozen_string_literal: true

module Paceline
  module Plan
    # How an experiment is run and judged: the settings, with their defaults.
    class Settings
      attr_reader :users #: Integer
      attr_reader :rate #: Float?
      attr_reader :rounds #: Integer?
      attr_reader :budget #: Float
      attr_reader :round_time #: Float?
      attr_reader :warmup #: Integer?
      attr_reader :margin #: Float
      attr_reader :confidence #: Float
      attr_reader :seed #: Integer
      attr_reader :metric #: String
      attr_reader :at_once #: Integer?
      attr_reader :timeout #: Float
      attr_reader :allow_errors #: Float
      attr_reader :duration #: Float?
      attr_reader :requests #: Integer?
      attr_reader :think #: Range[Float]?
      attr_reader :slow_clients #: Integer
      attr_reader :processes #: Integer

      DURATION = 10.0

      # The fewest requests that warm up a worker with a JIT. From Ruby 3.3, YJIT waits for 120 calls.
      JIT_WARMUP = 200

      # @rbs @values: Hash[String, untyped]

      # Flags win over the file's keys.
      #
      #: (Hash[String, untyped], Hash[String, Node]) -> Settings
      def self.read(flags, keys)
        from_flags = (Setting::ALL + Setting::STEADY).select { |setting| flags[setting.name] }.to_h do |setting|
          [setting.name, InputError.about(setting.flag) { setting.read(flags.fetch(setting.name).to_s) }]
        end
        from_file = Setting::ALL.select { |setting| keys[setting.name] }.to_h do |setting|
          node = keys.fetch(setting.name)
          [setting.name, node.locate { setting.read(node.text) }]
        end
        from_file = from_file.except("users", "rate") if from_flags.key?("users") || from_flags.key?("rate")
        from_file = from_file.except("rounds") if from_flags.key?("budget")
        new(from_file.merge(from_flags))
      end

      #: (Hash[String, untyped]) -> void
      def initialize(values)
        @users = values["users"] || 1
        @rate = values["rate"]
        raise InputError, "Give either users or a rate, not both." if values["users"] && rate

        @rounds = values["rounds"]
        @budget = values["budget"] || 900.0
        @round_time = values["round_time"]
        @warmup = values["warmup"]
        @margin = values["margin"] || 0.02
        @confidence = values["confidence"] || 0.95
        @seed = values["seed"] || Random.rand(1_000_000)
        @metric = values["metric"] || ((users > 1) ? "throughput_rps" : "mean_ms")
        @at_once = values["at_once"]
        @timeout = values["timeout"] || 30.0
        @allow_errors = values["allow_errors"] || 0.0
        read_steady(@values = values)
        freeze
      end

      # These settings for a round that is one long slice, with some changed.
      #
      #: (?Hash[String, untyped]) -> Settings
      def steady(changes = {}) = with({"steady" => true, "round_time" => 0.0}.merge(changes))

      #: (Hash[String, untyped]) -> Settings
      def with(changes) = Settings.new(@values.merge({"seed" => seed}, changes))

      # The fewest timed slices of a round.
      #
      #: () -> Integer
      def slices = @values.fetch("slices", 1)

      # Whether variants take a slice in random order. Only ABProf's interface can turn that off.
      #
      #: () -> bool
      def shuffled? = @values.fetch("shuffled", true)

      # Whether noise is met with more rounds, and not with longer ones.
      #
      #: () -> bool
      def brief_rounds? = @values.key?("brief_rounds")

      # Whether the first round's boots stay up through the run, to show how they age.
      #
      #: () -> bool
      def old_boots? = @values.key?("old_boots")

      #: () -> bool
      def steady? = @values.key?("steady")

      # Whether more than one request can be under way at a time.
      #
      #: () -> bool
      def concurrent? = users > 1 || !rate.nil? || steady?

      #: () -> Hash[String, untyped]
      def to_h
        all = Setting::ALL.to_h { |setting| [setting.name, public_send(setting.name)] }
        all = all.merge(steady_hash) if steady?
        all["slow_clients"] = slow_clients if slow_clients.positive?
        rate ? all.except("users") : all
      end

      private

      #: (Hash[String, untyped]) -> void
      def read_steady(values)
        @requests = values["requests"]
        @duration = values["duration"] || (DURATION unless requests)
        @think = values["think"]
        @slow_clients = values["slow_clients"] || 0
        @processes = values["processes"] || 1
        raise InputError, "--think goes with --users: at a rate, actions arrive whatever earlier ones do. Drop one." if think && rate
      end

      #: () -> Hash[String, untyped]
      def steady_hash = Setting::STEADY.to_h { |setting| [setting.name, public_send(setting.name)] }.merge("think" => think&.minmax)
    end
  end
end
