# frozen_string_literal: true

module Paceline
  module Init
    # What the probe reports about an app's routes and accounts.
    class AppFacts < Run::Record
      # A record that can be signed in without a password.
      class Account < Run::Record
        # The Ruby code that finds the record.
        def code = required("code") #: String
        def staff? = required("staff") #: bool

        # The model in which the app's own code looks it up. Nil if `sign_in: { as: }` knows how.
        def lookup_model = raw("lookup_model") #: String?

        # The Ruby code that leads from `user` to a record of that model.
        def lookup_code = required("lookup_code") #: String
      end

      # The facts of one route. They are empty for a route that was guessed from a log.
      class RouteFacts < Run::Record
        def spec = required("spec") #: String
        def controller = raw("controller").to_s #: String
        def action = raw("action").to_s #: String

        # Empty for a route that takes any.
        def verbs = raw("verbs").to_a #: Array[String]

        # True if the controller limits how often a user may call it.
        def rate_limited? = !!raw("rate_limited") #: bool

        # The source code of the action.
        def code = raw("code").to_s #: String

        # True if the controller is the app's, and not a gem's.
        def own? = !!raw("own") #: bool

        # True if a callback of its controller lets only staff in, to judge by its name.
        def staff? = !!raw("staff") #: bool

        # True if it is the form of a sign-in system that `sign_in: { as: }` supports.
        def passwordless? = !!raw("passwordless") #: bool

        # The regexp of each parameter that has a constraint.
        def patterns = raw("patterns").to_h #: Hash[String, String]

        # Values for the parameters, from the app's records.
        def rows = raw("rows").to_a #: Array[Array[String]]
      end

      def routes = RouteFacts.list(required("routes")) #: Array[RouteFacts]

      # One for each sign-in system that needs no password. That of ordinary users is first.
      def accounts = Account.list(required("accounts")) #: Array[Account]
    end
  end
end
