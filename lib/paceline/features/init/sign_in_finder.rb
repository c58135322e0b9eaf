# frozen_string_literal: true

module Paceline
  module Init
    # Finds a way to sign in to an app, and boots it with the best one that works.
    class SignInFinder
      LOGIN = "PACELINE_LOGIN"
      PASSWORD = "PACELINE_PASSWORD"

      # Each costs a boot.
      MAX_PROPOSALS = 3

      # The path of the sign-in form, once it has been seen.
      attr_reader :path #: String?

      # @rbs @app: AppCopy
      # @rbs @draft: Draft
      # @rbs @form: Array[Draft::step]?

      #: (AppCopy, Draft) -> void
      def initialize(app, draft)
        @app = app
        @draft = draft
      end

      # An administrator's account is a late choice, as most traffic is not theirs.
      #
      #: () { (PageTester) -> void } -> void
      def boot(&block)
        account = known_accounts.first
        look_further = account&.staff? && (proposals.any? || form_for_users?)
        return if account && !look_further && boot_as(account, &block)

        check = look_as_guest(&block)
        return unless check
        return boot_with_form(&block) if form_usable?
        return if proposals.any? { |found, keys| boot_proposed(found, keys, check, &block) }
        return if account && look_further && !form_for_users? && boot_as(account, &block)

        leave_as_guests
        @app.boot(&block)
      end

      private

      # Those of Devise and of Rails' authentication generator.
      #
      #: () -> Array[AppFacts::Account]
      def known_accounts = @app.accounts.reject(&:lookup_model)

      # The keys of `sign_in:` for each way in which the app's own code finds a user.
      #
      #: () -> Array[[AppFacts::Account, Draft::keys]]
      def proposals
        found = [] #: Array[[AppFacts::Account, Draft::keys]]
        @app.user_lookups.each do |lookup|
          account = @app.accounts.find { |other| other.lookup_model == lookup.model }
          found << [account, lookup.sign_in(account)] if account
        end
        found.partition { |account, _| !account.staff? }.flatten(1).first(MAX_PROPOSALS)
      end

      # Finds the sign-in form, and notes what a guest sees. If no sign-in can be tried,
      # this boot is the one for the block, and the result is nil.
      #
      #: () { (PageTester) -> void } -> SignInCheck?
      def look_as_guest
        @draft.sign_in = nil
        @app.boot do |tester|
          @form = form_steps(tester, sign_in_routes)
          if form_usable? || proposals.any?
            next SignInCheck.new(tester, RoutePages.new(@app.routes).for_users)
          end

          leave_as_guests
          yield tester
          nil
        end
      end

      #: () -> bool
      def form_usable? = !@form.nil? && [LOGIN, PASSWORD].none? { |name| ENV[name].to_s.empty? }

      #: () { (PageTester) -> void } -> void
      def boot_with_form(&block)
        @draft.sign_in = @form
        if boot_signed_in(&block)
          @draft.variables.concat([LOGIN, PASSWORD] - @draft.variables)
        else
          @draft.sign_in_problem = "it failed with the account in #{LOGIN} and #{PASSWORD}."
          @app.boot(&block)
        end
      end

      # Returns false if the sign-in failed.
      #
      #: (AppFacts::Account) { (PageTester) -> void } -> bool
      def boot_as(account, &block)
        @draft.sign_in = {"as" => account.code}
        return false unless boot_signed_in(&block)

        note_account(account, known_accounts.drop(1))
        true
      end

      # Returns false if the app does not treat the user as signed in.
      #
      #: (AppFacts::Account, Draft::keys, SignInCheck) { (PageTester) -> void } -> bool
      def boot_proposed(account, keys, check)
        @draft.sign_in = keys
        @app.boot do |tester|
          next false unless check.signed_in?(tester)

          note_account(account, known_accounts)
          yield tester
          true
        end
      rescue Subjects::SignIns::Failed
        false
      end

      #: (AppFacts::Account, Array[AppFacts::Account]) -> void
      def note_account(account, others)
        signed_in = "The users are signed in as `#{account.code}`"
        if others.any?
          codes = Figures.list(others.map { |other| "`#{other.code}`" })
          @draft.notes << "#{signed_in}. The app can also sign in #{codes}."
        elsif account.staff?
          @draft.notes << "#{signed_in}, who may see more than an ordinary user."
        elsif account.lookup_model
          @draft.notes << "#{signed_in}, in the way that the app finds its current user."
        end
      end

      # The routes that may have a sign-in form, the likeliest for ordinary users first.
      #
      #: () -> Array[Route]
      def sign_in_routes
        @app.routes.select(&:sign_in?).sort_by.with_index do |route, index|
          [route.staff? ? 1 : 0, route.facts.passwordless? ? 1 : 0, index]
        end
      end

      # Whether ordinary users have a form of the app's own.
      #
      #: () -> bool
      def form_for_users?
        own = sign_in_routes.reject { |route| route.staff? || route.facts.passwordless? }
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

      # The form's steps stay in the file, as a comment.
      #
      #: () -> void
      def leave_as_guests
        @draft.sign_in = @form
        return unless @form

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
