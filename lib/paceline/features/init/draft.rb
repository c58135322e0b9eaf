# frozen_string_literal: true

module Paceline
  module Init
    # The contents of the paceline.yml that is being generated.
    class Draft
      # @rbs!
      #   type step = Hash[String, untyped]
      #   type setting = String | Array[String] | Hash[String, String]

      # The keys that say how to get the app ready, such as `setup`.
      attr_reader :keys #: Hash[String, setting]
      attr_reader :data #: DataSection
      attr_reader :actions #: Array[Action]

      # Notes for the user. They are printed, and written at the top of the file.
      attr_reader :notes #: Array[String]

      # The environment variables that the scenario reads.
      attr_reader :variables #: Array[String]

      # Steps, or the Ruby that finds an account.
      attr_accessor :sign_in #: (Array[step] | String)?

      # Why the sign-in is turned off, if it is.
      attr_accessor :sign_in_problem #: String?

      # The steps of a write that would suit the app.
      attr_accessor :example #: Array[step]?

      #: (Hash[String, setting]) -> void
      def initialize(keys)
        @keys = keys.dup
        @data = DataSection.new
        @actions = []
        @notes = []
        @variables = []
      end

      # A page that is left out keeps one real path, so that it needs no data.
      #
      #: (Page) -> void
      def add(page)
        path = page.problem ? page.paths.first : data.template(page)
        steps = path ? [{"get" => path}] : [] #: Array[step]
        name = Names.unused(page.name, actions.map(&:name), " ")
        actions << Action.new(name, page.weight, steps, page.problem)
      end

      #: () -> Array[Action]
      def working = actions.reject(&:problem)

      #: () -> Array[String]
      def unset_variables = variables.select { |name| ENV[name].to_s.empty? }
    end
  end
end
