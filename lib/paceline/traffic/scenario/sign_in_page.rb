# frozen_string_literal: true

module Paceline
  module Scenario
    # Recognises the app's sign-in page. Being sent there is quick, so a variant that loses
    # its sessions would otherwise look fast.
    class SignInPage
      USUAL_PATH = %r{/(log[-_]?[io]n|sign[-_]?in|sessions?/new)/?\z}i
      SIGN_OUT_PATH = %r{log[-_]?(out|off)|sign[-_]?(out|off)|/sessions?(/|\z)}i
      LIKELY_PATH = /log|sign|session|auth/i

      # @rbs @path: String?
      # @rbs @form_action: String?

      # Remembers the first page with a password form that the sign-in steps see.
      #
      #: (Page) -> void
      def remember(page)
        form = page.password_form unless @form_action
        return unless form

        @path = without_query(page.path)
        @form_action = without_query(form.action)
      end

      # True if the page has the remembered sign-in form.
      #
      #: (Page) -> bool
      def form_on?(page)
        return false unless @form_action
        return false if @form_action == "" && without_query(page.path) != @path

        form = page.password_form
        form ? without_query(form.action) == @form_action : false
      end

      # True if a request for the path `asked` ended at the sign-in page instead.
      #
      #: (String, Page) -> bool
      def shown_instead?(asked, page)
        return false if @form_action.nil? && asked == page.path

        shown = without_query(page.path)
        return shown != @path && form_on?(page) if without_query(asked) == shown
        return true if shown.match?(USUAL_PATH)
        return form_on?(page) if @form_action

        shown.match?(LIKELY_PATH) && !page.password_form.nil?
      end

      # True if a redirect leads to the sign-in page, though the user did not sign out.
      #
      #: (String, String) -> bool
      def redirect_to?(asked, location)
        from = without_query(asked)
        to = without_query(location).sub(%r{\A(\w+:)?//[^/]*}, "")
        return false if from == to || from.match?(SIGN_OUT_PATH)

        to.match?(USUAL_PATH) || (to == @path && to != "/")
      end

      private

      #: (String) -> String
      def without_query(path)
        (path.include?("?") || path.include?("#")) ? path[/\A[^?#]*/].to_s : path
      end
    end
  end
end
