# frozen_string_literal: true

module Paceline
  module Scenario
    # One simulated person's browser: their cookies, their last page, who they are.
    class User
      attr_reader :target #: Load::Target
      attr_reader :cookies #: Load::CookieJar
      attr_reader :door #: Door
      attr_reader :page #: Page?
      attr_reader :csrf_token #: String?

      # What was drawn and captured at sign-in. Actions see it too.
      attr_accessor :identity #: Hash[String, untyped]

      #: (Load::Target) -> void
      def initialize(target)
        @target = target
        @cookies = Load::CookieJar.new(target)
        @door = Door.new
        @identity = {}
      end

      #: (Page) -> void
      def see(page)
        return unless page.html?

        @page = page
        @csrf_token = page.csrf_token || @csrf_token
      end
    end
  end
end
