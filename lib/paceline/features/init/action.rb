# frozen_string_literal: true

module Paceline
  module Init
    # One action of a draft. With a problem, it is written as a comment.
    class Action
      attr_reader :name #: String
      attr_reader :weight #: Integer
      attr_reader :steps #: Array[Draft::step]
      attr_reader :problem #: String?

      #: (String, Integer, Array[Draft::step], ?String?) -> void
      def initialize(name, weight, steps, problem = nil)
        @name = name
        @weight = weight
        @steps = steps
        @problem = problem
      end

      #: () -> Array[String]
      def lines
        return Yaml.comment("Left out #{name}: #{problem}") if steps.empty?

        body = ["#{Yaml.flow(name)}:", *Yaml.indent(["weight: #{weight}", "steps:", *Yaml.indent(Yaml.list(steps))])]
        problem ? Yaml.comment("Left out: #{problem}") + Yaml.off(body) : body
      end
    end
  end
end
