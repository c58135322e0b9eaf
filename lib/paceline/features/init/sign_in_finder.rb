# frozen_string_literal: true

module Paceline
  module Init
    # Finds a way to sign in to an app, and boots it with the best one that works.
    class SignInFinder
      LOGIN = "PACELINE_LOGIN"
      PASSWORD = "PACELINE_PASSWORD"

      # The path of the sign-in form, once it has been seen.
      attr_reader :path #: String?

      # @rbs @app: AppCopy
      # @rbs @draft: Draft

      #: (AppCopy, Draft) -> void
      def initialize(app, draft)
        @app = app
        @draft = draft
      end

      # An administrator's account is the last choice, as most traffic is not theirs.
      #
      #: () { (PageTester) -> void } -> void
      def boot(&block)
        account = @app.accounts.first
        prefer_form = account&.staff? && form_for_users?
        return if account && !prefer_form && boot_as(account, &block)

        @draft.sign_in = nil
        @app.boot do |tester|
          @draft.sign_in = form_steps(tester, sign_in_routes)
          next if @draft.sign_in && [LOGIN, PASSWORD].none? { |name| ENV[name].to_s.empty? }

          ask_for_account if @draft.sign_in
          return yield tester
        end
        return boot_as_guest(&block) unless boot_signed_in(&block)

        @draft.variables.concat([LOGIN, PASSWORD] - @draft.variables)
      end

      private

      # Returns false if the sign-in failed.
      #
      #: (AppFacts::Account) { (PageTester) -> void } -> bool
      def boot_as(account, &block)
        @draft.sign_in = account.code
        return false unless boot_signed_in(&block)

        others = @app.accounts.drop(1).map { |other| "`#{other.code}`" }
        signed_in = "The users are signed in as `#{account.code}`"
        if others.any?
          @draft.notes << "#{signed_in}. The app can also sign in #{Figures.list(others)}."
        elsif account.staff?
          @draft.notes << "#{signed_in}, who may see more than an ordinary user."
        end
        true
      end

      # The routes that may have a sign-in form, the likeliest for ordinary users first.
      #
      #: () -> Array[Route]
      def sign_in_routes
        @app.routes.select(&:sign_in?).sort_by.with_index do |route, index|
          [route.facts.staff? ? 1 : 0, route.facts.passwordless? ? 1 : 0, index]
        end
      end

      # Whether ordinary users have a form of the app's own.
      #
      #: () -> bool
      def form_for_users?
        own = sign_in_routes.reject { |route| route.facts.staff? || route.facts.passwordless? }
        return false if own.empty?

        @draft.sign_in = nil
        @app.boot { |tester| !form_steps(tester, own).nil? }
      end

      # Returns false if the sign-in failed.
      #
      #: () { (PageTester) -> void } -> bool
      def boot_signed_in(&block)
        @app.boot(&block)
        true
      rescue Subjects::SignIns::Failed => error
        reason = @app.plan.secrets.scrub(error.message).lines.first.to_s.strip
        @draft.notes << "The sign-in failed, so it is left out. #{reason}"
        false
      end

      #: () { (PageTester) -> void } -> void
      def boot_as_guest(&block)
        @draft.sign_in_problem = "it failed with the account in #{LOGIN} and #{PASSWORD}."
        @app.boot(&block)
      end

      #: () -> void
      def ask_for_account
        @draft.sign_in_problem = "it needs an account in #{LOGIN} and #{PASSWORD}."
        @draft.notes << "The users are guests. To sign them in at #{path}, " \
          "export #{LOGIN} and #{PASSWORD}, and run this again with --force."
      end

      #: (PageTester, Array[Route]) -> Array[Draft::step]?
      def form_steps(tester, routes)
        routes.first(5).each do |route|
          submit = tester.forms(route.pattern)&.sign_in("{{env.#{LOGIN}}}", "{{env.#{PASSWORD}}}")
          next unless submit

          @path = route.pattern
          return [{"get" => route.pattern}, submit]
        end
        nil
      end
    end
  end
end
