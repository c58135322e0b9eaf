# frozen_string_literal: true

module Paceline
  module Init
    # The contents of the paceline.yml that is being generated.
    class Draft
      # @rbs!
      #   type step = Hash[String, untyped]
      #   type keys = Hash[String, String | Hash[String, String]]
      #   type setting = String | Array[String] | Hash[String, String]

      # The keys that say how to get the app ready, such as `setup`.
      attr_reader :keys #: Hash[String, setting]
      attr_reader :data #: DataSection
      attr_reader :actions #: Array[Action]

      # Notes for the user. They are printed, and written at the top of the file.
      attr_reader :notes #: Array[String]

      # The environment variables that the scenario reads.
      attr_reader :variables #: Array[String]

      # Steps, or the keys of a sign-in that needs no password.
      attr_accessor :sign_in #: (Array[step] | keys)?

      # Why the sign-in is turned off, if it is.
      attr_accessor :sign_in_problem #: String?

      #: (Hash[String, setting]) -> void
      def initialize(keys)
        @keys = keys.dup
        @data = DataSection.new
        @actions = []
        @notes = []
        @variables = []
      end

      #: (Page) -> void
      def add(page)
        name = Names.unused(page.name, actions.map(&:name), " ")
        actions << Action.new(name, page.weight, get(page), page.problem)
      end

      # `steps` follow the `get` of the page that has the form.
      #
      #: (String, Page, Array[step]) -> void
      def add_write(name, page, steps)
        actions << Action.new(name, 1, get(page) + steps, page.problem, writes: true)
      end

      #: (String) -> void
      def leave_out_writes(problem)
        writes = working.select(&:writes?)
        actions.map! { |action| writes.include?(action) ? action.left_out(problem) : action }
      end

      #: () -> Array[Action]
      def working = actions.reject(&:problem)

      #: () -> Array[String]
      def unset_variables = variables.select { |name| ENV[name].to_s.empty? }

      private

      # A page that is left out keeps one real path, so that it needs no data.
      #
      #: (Page) -> Array[step]
      def get(page)
        path = page.problem ? page.paths.first : data.template(page)
        path ? [{"get" => path}] : []
      end
    end
  end
end
