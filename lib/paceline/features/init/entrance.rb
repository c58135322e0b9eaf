# frozen_string_literal: true

module Paceline
  module Init
    # Finds a way to sign in to an app, and boots it with the best one that works.
    class Entrance
      LOGIN = "PACELINE_LOGIN"
      PASSWORD = "PACELINE_PASSWORD"

      # The path of the sign-in form, once it has been seen.
      attr_reader :path #: String?

      # @rbs @workshop: Workshop
      # @rbs @draft: Draft

      #: (Workshop, Draft) -> void
      def initialize(workshop, draft)
        @workshop = workshop
        @draft = draft
      end

      # An administrator's account is the last choice, as most traffic is not theirs.
      #
      #: () { (Trial) -> void } -> void
      def enter(&block)
        account = @workshop.accounts.first
        return if account && !(account.staff && form_for_users?) && as(account, &block)

        @draft.sign_in = nil
        @workshop.boot do |trial|
          @draft.sign_in = form(trial, doors)
          next if @draft.sign_in && [LOGIN, PASSWORD].none? { |name| ENV[name].to_s.empty? }

          ask_for_account if @draft.sign_in
          return yield trial
        end
        signed_in(&block) ? @draft.variables.concat([LOGIN, PASSWORD] - @draft.variables) : as_guest(&block)
      end

      private

      #: (Account) { (Trial) -> void } -> bool
      def as(account, &block)
        @draft.sign_in = account.code
        return false unless signed_in(&block)

        others = (@workshop.accounts - [account]).map { |other| "`#{other.code}`" }
        if others.any?
          @draft.notes << "The users are signed in as `#{account.code}`. The app can also sign in #{Figures.list(others)}."
        elsif account.staff
          @draft.notes << "The users are signed in as `#{account.code}`, who may see more than an ordinary user."
        end
        true
      end

      # The routes that may have a sign-in form, the likeliest for ordinary users first.
      #
      #: () -> Array[Route]
      def doors
        found = @workshop.routes.select(&:sign_in?)
        found.sort_by.with_index { |route, index| [route.staff? ? 1 : 0, route.passwordless? ? 1 : 0, index] }
      end

      # Whether ordinary users have a form of the app's own.
      #
      #: () -> bool
      def form_for_users?
        own = doors.reject { |route| route.staff? || route.passwordless? }
        return false if own.empty?

        @draft.sign_in = nil
        @workshop.boot { |trial| !form(trial, own).nil? }
      end

      # Whether the sign-in worked.
      #
      #: () { (Trial) -> void } -> bool
      def signed_in(&block)
        @workshop.boot(&block)
        true
      rescue Subjects::SignIns::Failed => error
        reason = @workshop.plan.secrets.scrub(error.message).lines.first.to_s.strip
        @draft.notes << "The sign-in failed, so it is left out. #{reason}"
        false
      end

      #: () { (Trial) -> void } -> void
      def as_guest(&block)
        @draft.sign_in_problem = "it failed with the account in #{LOGIN} and #{PASSWORD}."
        @workshop.boot(&block)
      end

      #: () -> void
      def ask_for_account
        @draft.sign_in_problem = "it needs an account in #{LOGIN} and #{PASSWORD}."
        @draft.notes << "The users are guests. To sign them in at #{path}, " \
          "export #{LOGIN} and #{PASSWORD}, and run this again with --force."
      end

      #: (Trial, Array[Route]) -> Array[Draft::step]?
      def form(trial, routes)
        routes.first(5).each do |route|
          page = trial.show(route.pattern) or next
          submit = Forms.new(page.text).sign_in("{{env.#{LOGIN}}}", "{{env.#{PASSWORD}}}")
          return [{"get" => (@path = route.pattern)}, submit] if submit
        end
        nil
      end
    end
  end
end
