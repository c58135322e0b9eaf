# frozen_string_literal: true

module Paceline
  module Diff
    # What `paceline diff` found. Nothing was timed, so it has no rounds and no verdict.
    class Result < Report::Result
      #: () -> Array[String]
      def sentences
        head = variant
        head ? [Text.new(run).sentence(head)] : ["The counting did not finish."]
      end

      #: () -> Array[Table]
      def tables = []

      #: () -> Array[[String, String]]
      def listings
        head = variant
        lines = head ? Text.new(run).changes(head) : [] #: Array[String]
        lines.empty? ? [] : [["For each request", lines.join("\n")]]
      end

      #: () -> Array[[String, String]]
      def warnings = run.notes

      #: () -> Array[String]
      def observed = []

      #: () -> String
      def extent
        requests = Figures.count(variant&.requests.to_i, "request")
        "#{requests} on each side, seed #{run.settings.seed}"
      end

      #: () -> Run::Record::json
      def to_h
        {
          "format" => FORMAT, "run" => run.dir, "seed" => run.settings.seed,
          "baseline" => names.first, "commit" => run.plan.variants.fetch(0).knobs["ref"],
          "answer" => sentences, **Section.new(self).to_h, "warnings" => warning_hashes
        }
      end

      private

      #: () -> Run::Counts::Variant?
      def variant = run.head.counts&.variants&.first
    end
  end
end
