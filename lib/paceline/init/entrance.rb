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

      #: () { (Trial) -> void } -> void
      def enter(&block)
        @draft.sign_in = @workshop.account
        return if @draft.sign_in && signed_in(&block)

        @draft.sign_in = nil
        @workshop.boot do |trial|
          @draft.sign_in = form(trial)
          next if @draft.sign_in && [LOGIN, PASSWORD].none? { |name| ENV[name].to_s.empty? }

          ask_for_account if @draft.sign_in
          return yield trial
        end
        signed_in(&block) ? @draft.variables.concat([LOGIN, PASSWORD] - @draft.variables) : as_guest(&block)
      end

      private

      # Whether the sign-in worked. An app that does not boot fails again as a guest.
      #
      #: () { (Trial) -> void } -> bool
      def signed_in
        entered = false
        @workshop.boot do |trial|
          entered = true
          yield trial
        end
        true
      rescue Error => error
        raise if entered || !error.message.match?(/sign.in/)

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

      #: (Trial) -> Array[Draft::step]?
      def form(trial)
        @workshop.routes.select(&:sign_in?).first(5).each do |route|
          page = trial.show(route.pattern) or next
          submit = Forms.new(page.text).sign_in("{{env.#{LOGIN}}}", "{{env.#{PASSWORD}}}")
          return [{"get" => (@path = route.pattern)}, submit] if submit
        end
        nil
      end
    end
  end
end
