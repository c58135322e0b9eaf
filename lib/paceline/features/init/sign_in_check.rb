# frozen_string_literal: true

module Paceline
  module Init
    # Tells whether a sign-in really works, by comparing some pages with what a guest gets.
    class SignInCheck
      MAX_PATHS = 8

      # @rbs @guest: Hash[String, Integer]

      # `tester` must be a guest's.
      #
      #: (PageTester, Array[Page]) -> void
      def initialize(tester, pages)
        paths = ["/", *pages.filter_map { |page| page.paths.first }].uniq.first(MAX_PATHS)
        @guest = paths.to_h { |path| [path, access(tester, path)] }
      end

      #: (PageTester) -> bool
      def signed_in?(tester) = @guest.any? { |path, before| access(tester, path) > before }

      private

      # 0 if the page is refused, 1 if it offers to sign in, 3 if it offers to sign out.
      #
      #: (PageTester, String) -> Integer
      def access(tester, path)
        page = tester.open(path)
        return 0 if page.nil? || Safety.account_page?(Url.path(page.path))

        controls = Forms.parse(page.text).css("a[href], form[action]")
        targets = controls.map { |node| Url.path((node["href"] || node["action"]).to_s) }
        return 3 if (targets + controls.map { _1.text.delete(" ") }).any?(Safety::SIGN_OUT)
        return 1 if targets.any?(Safety::SIGN_IN)

        (Url.path(page.path) == Url.path(path)) ? 2 : 1
      end
    end
  end
end
