# frozen_string_literal: true

module Paceline
  module Init
    # One action of a draft. With a problem, it is written as a comment.
    class Action
      attr_reader :name #: String
      attr_reader :weight #: Integer
      attr_reader :steps #: Array[Draft::step]
      attr_reader :problem #: String?

      # @rbs @writes: bool

      #: (String, Integer, Array[Draft::step], ?String?, ?writes: bool) -> void
      def initialize(name, weight, steps, problem = nil, writes: false)
        @name = name
        @weight = weight
        @steps = steps
        @problem = problem
        @writes = writes
      end

      #: () -> bool
      def writes? = @writes

      #: (String) -> Action
      def left_out(problem) = Action.new(name, weight, steps, problem, writes: writes?)

      #: () -> Array[String]
      def lines
        return Yaml.comment("Left out #{name}: #{problem}") if steps.empty?

        fields = ["weight: #{weight}", "steps:", *Yaml.indent(Yaml.list(steps))]
        fields.insert(1, "writes: true") if writes?
        body = ["#{Yaml.flow(name)}:", *Yaml.indent(fields)]
        problem ? Yaml.comment("Left out: #{problem}") + Yaml.comment_out(body) : body
      end
    end
  end
end
