# frozen_string_literal: true

module Paceline
  module History
    # What a bisection has done so far: the key "bisect" of run.json.
    # A place is an index into `commits`, which starts with the good end.
    class BisectLog < Run::Record
      # One experiment. `run` is its folder, inside that of the bisection.
      class Experiment < Run::Record
        def kind = required("kind") #: String
        def before = required("before") #: Integer
        def after = required("after") #: Integer
        def run = required("run") #: String
      end

      # A commit that could not be measured.
      class Skip < Run::Record
        def place = required("place") #: Integer
        def message = required("message") #: String
      end

      # The id, the title and the parents of each commit.
      def commits = required("commits") #: Array[[String, String, Array[String]]]
      def experiments = Experiment.list(required("trials")) #: Array[Experiment]
      def skipped = Skip.list(required("skipped")) #: Array[Skip]

      # The places that the confirmed change may be at. There is only one, unless the commits
      # before it could not be measured.
      #
      #: () -> Array[Integer]
      def suspects
        before, after = raw("confirmed")
        before ? (before + 1..after).to_a : []
      end
    end
  end
end
