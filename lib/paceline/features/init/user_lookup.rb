# frozen_string_literal: true

module Paceline
  module Init
    # One place where an app finds its current user, as `User.find_by(id: session[:user_id])`.
    class UserLookup
      # The key of `sign_in:` for each store. "token" is the Authorization header.
      KEYS = {
        "session" => "session", "cookies" => "cookies", "cookies.signed" => "signed_cookies",
        "cookies.encrypted" => "encrypted_cookies", "token" => "tokens"
      }.freeze #: Hash[String, String]

      attr_reader :model #: String
      attr_reader :store #: String

      # For each key of the store, the record's method that gives its value.
      attr_reader :readers #: Hash[String, String]

      #: (String, String, Hash[String, String]) -> void
      def initialize(model, store, readers)
        @model = model
        @store = store
        @readers = readers
      end

      # The keys of a `sign_in:` that lets the app find this account.
      #
      #: (AppFacts::Account) -> Draft::keys
      def sign_in(account)
        code = readers.transform_values { |reader| "#{account.lookup_code}.#{reader}" }
        {"as" => account.code, KEYS.fetch(store) => code}
      end
    end
  end
end
