# frozen_string_literal: true

module Paceline
  module Load
    # Load that goes on for a duration or a number of requests, in one slice, from
    # one process or several. Its samples go straight to the request log.
    class Steady < Driver
      SUMMED = %w[done actions_done cpu_s planned unsent unfinished retries slow_requests].freeze #: Array[String]
      LARGEST = %w[seconds busy span_s backlog_s].freeze #: Array[String]

      # @rbs @solo: Solo?

      #: (Slice) ?{ () -> RequestLog } -> Work
      def perform(slice, &source)
        return (@solo ||= Solo.new(@script, @users, @lines, @settings)).perform(slice) unless source && slice.phase == :timed

        log = source.call.tap(&:flush)
        @lines.close
        preload if @settings.rate
        count = [@settings.processes, @settings.requests, (@settings.users unless @settings.rate)].compact.min.to_i
        work(Forks.map(count) { |index| stretch(Share.new(index, count), slice, log).run })
      end

      private

      # Loading code on first use would make arrivals late.
      #
      #: () -> void
      def preload
        require "http/cookie"
        [Load, Scenario].each { |space| space.constants.each { |name| space.const_get(name) } }
      end

      #: (Share, Slice, RequestLog) -> Stretch
      def stretch(share, slice, log)
        seed = Seed.derive(slice.seed, share.index)
        slow = SlowClients.new(share.pick(@slow_users), Scenario::Deck.new(@script, seed + 1))
        (@settings.rate ? Inflow : Crowd).new(settings: @settings, share: share, users: @users, lines: @lines, slow: slow,
          deck: Scenario::Deck.new(@script, seed), random: Random.new(seed + 2), log: log)
      end

      #: (Array[Hash[String, untyped]]) -> Work
      def work(parts)
        all = ->(key) { parts.filter_map { |part| part[key] } } #: ^(String) -> Array[untyped]
        load = SUMMED.to_h { |key| [key, all.call(key).sum] }.merge(
          LARGEST.to_h { |key| [key, all.call(key).max] }, @settings.to_h.slice("users", "rate"),
          {"capped" => all.call("capped").any?, "signal" => all.call("signal").first,
           "failures" => all.call("failures").flatten.uniq { |failure| failure.values_at("kind", "status") }}
        )
        facts = {"generator_cpu_s" => load["cpu_s"], "first_failure" => load["failures"].dig(0, "message"),
                 "load" => load.except("done", "cpu_s")}
        Work.new([], seconds: load["seconds"], done: load["done"].to_f, facts: facts)
      end
    end
  end
end
