# frozen_string_literal: true

module Paceline
  module Subjects
    # Gives each simulated user a session on a booted app, or with no `server`, at a URL.
    class SignIns
      RATE_LIMIT = /rate.?limit|try again later|too many (requests|attempts|sign|log)|throttl|retry later/i

      # A user was not let in.
      class Failed < Error; end

      # @rbs @plan: Plan::Experiment
      # @rbs @server: AppServer?
      # @rbs @target: Wire::Target
      # @rbs @lines: Load::Lines

      #: (Plan::Experiment, AppServer?, Wire::Target, Load::Lines) -> void
      def initialize(plan, server, target, lines)
        @plan = plan
        @server = server
        @target = target
        @lines = lines
      end

      # The block sees each request. Accounts are dealt in turn, from a seeded start.
      # The users before `from` are left out.
      #
      #: (Integer, Integer, ?from: Integer) { (Load::Sample, Load::Exchange) -> void } -> Array[Scenario::User]
      def users(count, seed, from: 0, &seen)
        sign_in = @plan.scenario.sign_in
        (from...count).map do |index|
          user = Scenario::User.new(@target)
          draws = Scenario::Draws.new(@plan.scenario.data, Seed.derive(seed, "user", index), turn: seed + index)
          sign_in&.as&.then { |code| impersonate(user, code.text(draws)) }
          walk(Scenario::Visit.new("sign in", sign_in.steps, user, draws, signing_in: true), index, &seen) if sign_in
          user.signed_in = !sign_in.nil?
          user.identity = draws.values
          user
        end
      end

      private

      #: (Scenario::User, String) -> void
      def impersonate(user, code)
        server = @server or raise "`as:` needs a probe"
        answer = server.channel.ask(server.workers.fetch(0), "session", code, @target.host)
        if answer["error"]
          raise Failed, "Cannot sign in as `#{code}`: #{answer["error"]}. " \
            "Mend that, or give `sign_in:` the steps of the form."
        end

        user.cookies.store("/", answer.fetch("cookies"))
      end

      #: (Scenario::Visit, Integer) { (Load::Sample, Load::Exchange) -> void } -> void
      def walk(visit, index)
        @server&.mark_logs
        until visit.done?
          exchange = Load::Reactor.new(@plan.settings.timeout).complete(@lines.next, Load::Exchange.new(visit))
          sample = exchange.conclude(:sign_in)
          yield sample, exchange
          raise Failed, complaint(sample, exchange, index) unless sample.ok?
        end
      end

      # Rails' own sign-in answers its limit as it does a wrong password, with a
      # redirect. The page's text or the log tells them apart.
      #
      #: (Load::Sample, Load::Exchange, Integer) -> String
      def complaint(sample, exchange, index)
        limited = sample.status == 429 || "#{exchange.response&.body}#{@server&.recent_log&.b}".b.match?(RATE_LIMIT)
        unless limited
          logged = @server&.exception&.then { |text| "\nThe log says: #{text}" }
          return "User #{index + 1} could not sign in: #{sample.complaint}.#{logged}"
        end

        "The app's sign-in rate limit turned away user #{index + 1}, after #{index} had signed in. " \
          "Use #{"--users #{index} or fewer, or " if index.positive?}" +
          (@server ? "`sign_in: { as: User.first }`, which needs no sign-in form." : "a higher limit for this test.")
      end
    end
  end
end
