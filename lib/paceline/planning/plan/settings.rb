# frozen_string_literal: true

module Paceline
  module Plan
    # How an experiment is run and judged. It holds the values that were given, and knows the
    # defaults of the others.
    class Settings
      # @rbs! type value = (Integer | Float | String | Range[Float] | bool | Load::Extra)?

      # Those after `processes` have no flag and no key: commands set them.
      Given = Struct.new(
        :users, #: Integer?
        :rate, #: Float?
        :rounds, #: Integer?
        :budget, #: Float?
        :round_time, #: Float?
        :warmup, #: Integer?
        :margin, #: Float?
        :confidence, #: Float?
        :seed, #: Integer?
        :metric, #: String?
        :at_once, #: Integer?
        :timeout, #: Float?
        :allow_errors, #: Float?
        :pairing, #: String?
        :duration, #: Float?
        :requests, #: Integer?
        :think, #: Range[Float]?
        :slow_clients, #: Integer?
        :processes, #: Integer?
        :slices, #: Integer?
        :shuffled, #: bool?
        :brief_rounds, #: bool?
        :old_boots, #: bool?
        :extra, #: Load::Extra?
        :steady, #: bool?
        keyword_init: true
      )

      # The seconds of a steady load, by default.
      DURATION = 10.0

      # The fewest requests that warm up a worker with a JIT. From Ruby 3.3, YJIT waits for 120
      # calls.
      JIT_WARMUP = 200

      attr_reader :seed #: Integer

      # @rbs @given: Given

      # Flags win over the file's keys.
      #
      #: (flags, Hash[String, Node]) -> Settings
      def self.read(flags, keys)
        from_flags = Setting.from_flags(flags)
        from_file = Setting.from_file(keys)
        from_file = from_file.except(:users, :rate) if from_flags[:users] || from_flags[:rate]
        from_file = from_file.except(:rounds) if from_flags[:budget]
        new(from_file.merge(from_flags))
      end

      # An unknown name is an error.
      #
      #: (Hash[Symbol, value]) -> void
      def initialize(values)
        @given = Given.new
        values.each { |name, value| @given[name] = value }
        @given.freeze
        @seed = @given.seed || Random.rand(1_000_000)
        check
        freeze
      end

      # A copy with some values changed.
      #
      #: (Hash[Symbol, value]) -> Settings
      def with(changes) = Settings.new(@given.to_h.merge({seed: seed}, changes))

      # A copy for a round that is one long slice.
      #
      #: (?Hash[Symbol, value]) -> Settings
      def steady(changes = {}) = with({steady: true, round_time: 0.0}.merge(changes))

      #: () -> Integer
      def users = @given.users || 1

      #: () -> Float?
      def rate = @given.rate

      #: () -> Integer?
      def rounds = @given.rounds

      #: () -> Float
      def budget = @given.budget || 900.0

      #: () -> Float?
      def round_time = @given.round_time

      #: () -> Integer?
      def warmup = @given.warmup

      #: () -> Float
      def margin = @given.margin || 0.02

      #: () -> Float
      def confidence = @given.confidence || 0.95

      #: () -> String
      def metric = @given.metric || ((users > 1) ? "throughput_rps" : "mean_ms")

      #: () -> Integer?
      def at_once = @given.at_once

      #: () -> Float
      def timeout = @given.timeout || 30.0

      #: () -> Float
      def allow_errors = @given.allow_errors || 0.0

      #: () -> String?
      def pairing = @given.pairing

      # True if the variants must never work at the same time.
      #
      #: () -> bool
      def by_turns? = pairing == "turns" || !shuffled?

      #: () -> Float?
      def duration = @given.duration || (DURATION unless requests)

      #: () -> Integer?
      def requests = @given.requests

      #: () -> Range[Float]?
      def think = @given.think

      #: () -> Integer
      def slow_clients = @given.slow_clients || 0

      #: () -> Integer
      def processes = @given.processes || 1

      # The fewest timed slices of a round.
      #
      #: () -> Integer
      def slices = @given.slices || 1

      # True if the variants take each slice in random order. Only ABProf's interface turns it off.
      #
      #: () -> bool
      def shuffled? = @given.shuffled != false

      # True if noise leads to more rounds, and not to longer ones.
      #
      #: () -> bool
      def brief_rounds? = @given.brief_rounds == true

      # True if the first round's boots stay up through the run, to show how they age.
      #
      #: () -> bool
      def old_boots? = @given.old_boots == true

      # What each round sends after the scenario's own mix.
      #
      #: () -> Load::Extra?
      def extra = @given.extra

      #: () -> bool
      def steady? = @given.steady == true

      # True if several requests can be under way at once.
      #
      #: () -> bool
      def concurrent? = users > 1 || !rate.nil? || steady?

      # The settings as run.json holds them.
      #
      #: () -> Hash[String, untyped]
      def to_h
        stored = steady? ? Setting::ALL + Setting::STEADY : Setting::ALL
        all = stored.to_h { |setting| [setting.name, public_send(setting.name)] }
        all.delete("pairing") unless pairing
        all["think"] = think&.minmax if steady?
        all["slow_clients"] = slow_clients if slow_clients.positive?
        rate ? all.except("users") : all
      end

      private

      #: () -> void
      def check
        return unless rate
        if @given.users
          raise InputError.new("Give either users or a rate, not both.", code: :bad_usage)
        end
        return unless think

        raise InputError.new("--think goes with --users: at a rate, " \
          "actions arrive whatever earlier ones do.", code: :bad_usage, flag: "--think",
          remedy: "Drop one.")
      end
    end
  end
end
