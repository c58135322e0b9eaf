# frozen_string_literal: true

module Paceline
  module Load
    # Load that lasts for a duration or a number of requests. It is one slice, sent from one
    # process or several. Its samples go straight to the request log.
    class Steady < Driver
      # @rbs @single_user: SingleUser?

      #: (Slice) ?{ () -> RequestLog } -> Work
      def perform(slice, &open_log)
        return single_user.perform(slice) unless open_log && slice.phase == :timed

        log = open_log.call
        log.flush
        @pool.close
        @users.each(&:hang_up)
        preload if @settings.rate
        count = process_count
        work(Forks.map(count) { |index| generator(Share.new(index, count), slice, log).run })
      end

      private

      #: () -> SingleUser
      def single_user = (@single_user ||= SingleUser.new(@script, @users, @pool, @settings))

      # Loading code on first use would make arrivals late.
      #
      #: () -> void
      def preload
        require "http/cookie"
        [Load, Scenario].each do |namespace|
          namespace.constants.each { |name| namespace.const_get(name) }
        end
      end

      # Every process needs at least one user and one request.
      #
      #: () -> Integer
      def process_count
        users = @settings.users unless @settings.rate
        [@settings.processes, @settings.requests, users].compact.min.to_i
      end

      #: (Share, Slice, RequestLog) -> Generator
      def generator(share, slice, log)
        seed = Seed.derive(slice.seed, share.index)
        slow = SlowClients.new(share.pick(@slow_users), Scenario::Deck.new(@script, seed + 1))
        (@settings.rate ? OpenLoop : ClosedLoop).new(
          settings: @settings, share: share, users: @users, pool: @pool, slow: slow,
          deck: Scenario::Deck.new(@script, seed), random: Random.new(seed + 2), log: log
        )
      end

      #: (Array[Totals]) -> Work
      def work(parts)
        totals = parts.drop(1).reduce(parts.fetch(0)) { |sum, part| sum.add(part) }
        rate = @settings.rate
        asked_for = rate ? {"rate" => rate} : {"users" => @settings.users, "rate" => nil}
        facts = {
          "generator_cpu_s" => totals.cpu_seconds,
          "first_failure" => totals.first_failures.first&.complaint,
          "load" => totals.to_h.merge(asked_for)
        }
        Work.new([], seconds: totals.seconds, done: totals.done.to_f, facts: facts)
      end
    end
  end
end
