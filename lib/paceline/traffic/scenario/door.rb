# frozen_string_literal: true

module Paceline
  module Scenario
    # Knows the app's sign-in page. Being sent there is quick, and would make a
    # variant that loses its sessions look fast.
    class Door
      USUAL_PATH = %r{/(log[-_]?[io]n|sign[-_]?in|sessions?/new)/?\z}i
      EXIT_PATH = %r{log[-_]?(out|off)|sign[-_]?(out|off)|/sessions?(/|\z)}i
      LIKELY_PATH = /log|sign|session|auth/i

      # @rbs @path: String?
      # @rbs @action: String?

      # Remembers where a sign-in saw its form.
      #
      #: (Page) -> void
      def notice(page)
        form = page.password_form unless @action
        return unless form

        @path = bare(page.path)
        @action = bare(form.action)
      end

      # Whether the page still asks for the password.
      #
      #: (Page) -> bool
      def shut?(page)
        return false unless @action
        return false if @action == "" && bare(page.path) != @path

        page.password_form&.then { |form| bare(form.action) } == @action
      end

      # Whether a request for `asked` ended at the sign-in page instead.
      #
      #: (String, Page) -> bool
      def bounced?(asked, page)
        return false if @action.nil? && asked == page.path

        shown = bare(page.path)
        return shown != @path && shut?(page) if bare(asked) == shown

        shown.match?(USUAL_PATH) || (@action ? shut?(page) : shown.match?(LIKELY_PATH) && !page.password_form.nil?)
      end

      # Whether a redirect that is not followed leads there, though the user did not sign out.
      #
      #: (String, String) -> bool
      def sent_back?(asked, location)
        place = bare(location).sub(%r{\A(\w+:)?//[^/]*}, "")
        (place.match?(USUAL_PATH) || (place == @path && place != "/")) && !bare(asked).match?(EXIT_PATH) && bare(asked) != place
      end

      private

      #: (String) -> String
      def bare(path) = (path.include?("?") || path.include?("#")) ? path[/\A[^?#]*/].to_s : path
    end
  end
end
