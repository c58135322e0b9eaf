# frozen_string_literal: true

module Paceline
  module Subjects
    # Gives each simulated user a session on a booted app. For a URL, `server` is nil.
    class SignIns
      RATE_LIMIT =
        /rate.?limit|try again later|too many (requests|attempts|sign|log)|throttl|retry later/i

      # A user could not sign in.
      class Failed < Error
        private

        #: () -> Symbol
        def default_code = :sign_in_failed
      end

      # @rbs @plan: Plan::Experiment
      # @rbs @server: AppServer?
      # @rbs @target: Wire::Target
      # @rbs @pool: Load::ConnectionPool

      # A log or an error may quote a session cookie. Short cookies are not secret.
      #
      #: (Array[Scenario::User], Secrets) -> void
      def self.hide_cookies(users, secrets)
        cookies = users.flat_map { |user| user.cookies.values }
        cookies.each { |cookie| secrets.add(cookie) if cookie.size >= 16 }
      end

      #: (Plan::Experiment, AppServer?, Wire::Target, Load::ConnectionPool) -> void
      def initialize(plan, server, target, pool)
        @plan = plan
        @server = server
        @target = target
        @pool = pool
        plan.scenario.domains.each { |domain| target.hosts.add(domain) }
      end

      # The users from index `from` up to `count`. The block is given each request.
      # Accounts are handed out in turn, from a start that the seed sets.
      #
      #: (Integer, Integer, ?from: Integer)
      #   { (Load::Sample, Load::Exchange) -> void } -> Array[Scenario::User]
      def users(count, seed, from: 0, &on_request)
        (from...count).map { |index| user(index, seed, &on_request) }
      end

      private

      #: (Integer, Integer) { (Load::Sample, Load::Exchange) -> void } -> Scenario::User
      def user(index, seed, &on_request)
        user = Scenario::User.new(@target)
        own_seed = Seed.derive(seed, "user", index)
        draws = Scenario::Draws.new(@plan.scenario.data, own_seed, turn: seed + index)
        sign_in = @plan.scenario.sign_in
        @plan.scenario.personal.each { |placeholder| draws[placeholder] }
        choose_host(user, draws, index)
        if sign_in
          run_ruby(sign_in, user, draws) if sign_in.runs_ruby?
          visit = Scenario::Visit.new("sign in", sign_in.steps, user, draws, signing_in: true)
          walk(visit, index, &on_request)
          # A sign-in may end on the subdomain of the user's account.
          user.host = user.page&.address&.host unless @plan.scenario.host
        end
        user.signed_in = !sign_in.nil?
        user.identity = draws.values
        user
      end

      #: (Scenario::User, Scenario::Draws, Integer) -> void
      def choose_host(user, draws, index)
        name = @plan.scenario.host&.text(draws)
        return unless name

        user.host = user.host_header(name)
        @target.hosts.add(name)
      rescue Wire::Failure => failure
        raise Failed, "User #{index + 1} has no host: #{failure.message}."
      end

      #: (Scenario::SignIn, Scenario::User, Scenario::Draws) -> void
      def run_ruby(sign_in, user, draws)
        server = @server || raise("Ruby code in `sign_in:` needs a probe")
        as = sign_in.as&.text(draws)
        arguments = [as, sign_in.code(draws), user.host || @target.host]
        answer = server.channel.ask(server.workers.fetch(0), "session", *arguments)
        if answer["error"]
          raise Failed, "Cannot sign in#{" as `#{as}`" if as}: #{answer["error"]}. " \
            "Mend that, or give `sign_in:` the steps of the form."
        end

        user.cookies.store("/", answer.fetch("cookies"), user.host)
        SignIns.hide_cookies([user], @plan.secrets)
        answer.fetch("tokens").each do |name, token|
          hide_token(token)
          draws.values[name] = token
        end
      end

      # A log or a diff may show only a piece of it, such as one part of a JWT, or the token in
      # a magic link.
      #
      #: (String) -> void
      def hide_token(token)
        pieces = token.split(%r{[\s./?&=]|--}).select { |piece| piece.size >= Secrets::UNIQUE }
        [token, *pieces].each { |secret| @plan.secrets.add(secret) }
      end

      #: (Scenario::Visit, Integer) { (Load::Sample, Load::Exchange) -> void } -> void
      def walk(visit, index)
        @server&.mark_logs
        until visit.done?
          reactor = Load::Reactor.new(@plan.settings.timeout)
          exchange = reactor.complete(@pool.next, Load::Exchange.new(visit))
          sample = exchange.conclude(:sign_in)
          yield sample, exchange
          raise Failed, complaint(sample, exchange, index) unless sample.ok?
        end
      end

      #: (Load::Sample, Load::Exchange, Integer) -> String
      def complaint(sample, exchange, index)
        return rate_limit_complaint(index) if rate_limited?(sample, exchange)

        exception = @server&.exception
        logged = "\nThe log says: #{exception}" if exception
        "User #{index + 1} could not sign in: #{sample.complaint}.#{logged}"
      end

      # Rails' own sign-in redirects both at its rate limit and for a wrong password.
      # Only the page's text or the log shows which it was.
      #
      #: (Load::Sample, Load::Exchange) -> bool
      def rate_limited?(sample, exchange)
        return true if sample.status == 429

        [exchange.response&.body, @server&.recent_log].compact.map(&:b).join.match?(RATE_LIMIT)
      end

      #: (Integer) -> String
      def rate_limit_complaint(index)
        fewer = "--users #{index} or fewer, or " if index.positive?
        other = "a higher limit for this test"
        other = "`sign_in: { as: User.first }`, which needs no sign-in form" if @server
        "The app's sign-in rate limit turned away user #{index + 1}, " \
          "after #{index} had signed in. Use #{fewer}#{other}."
      end
    end
  end
end
