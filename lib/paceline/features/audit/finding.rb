# frozen_string_literal: true

module Paceline
  module Audit
    # One pitfall at one place of the app, with its cost at one endpoint.
    class Finding
      attr_reader :code #: String
      attr_reader :subject #: String?
      attr_reader :message #: String
      attr_reader :endpoint #: String
      attr_reader :file #: String?
      attr_reader :line #: Integer?
      attr_reader :callers #: Array[String]
      attr_reader :cost_ms #: Float?
      attr_reader :cost_mb #: Float?

      # The lines around `line`, by their numbers. Older runs have none.
      attr_reader :source #: Hash[Integer, String]

      # The findings of the same place at other endpoints, the costliest first.
      attr_accessor :others #: Array[Finding]

      # `stored` comes from a round's file, and `endpoints` are the names of the run's endpoints.
      #
      #: (Hash[String, untyped], Array[String]) -> void
      def initialize(stored, endpoints)
        @code = stored.fetch("code")
        @subject = stored["subject"]
        @message = stored.fetch("message")
        @endpoint = endpoints.fetch(stored.fetch("endpoint"))
        @file = stored["file"]
        @line = stored["line"]
        @callers = stored.fetch("callers")
        @cost_ms = stored["cost_ms"]
        @cost_mb = stored["cost_mb"]
        @source = stored["source"].to_a.to_h
        @others = []
      end

      # Milliseconds or megabytes, whichever figure is larger.
      #
      #: () -> Float?
      def cost = [cost_ms, cost_mb].compact.max

      #: () -> String
      def cost_unit = (cost == cost_ms) ? "ms" : "MB"

      #: () -> String
      def place = file ? "#{file}:#{line}" : "no line of the app"

      # The innermost line in another file that led here.
      #
      #: () -> String?
      def reached_from = callers.find { |other| !other.start_with?("#{file}:") }

      # A message's first sentence is the problem, and the rest is the advice.
      #
      #: () -> Report::Remedy
      def remedy
        problem, advice = message.split(/(?<=\.) (?=[A-Z])/, 2)
        gain = "#{Figures.number(cost)} #{cost_unit} a request" if cost&.positive?
        facts = {
          "Seen on" => Figures.list([self, *others].map(&:endpoint)),
          "Reached from" => callers.join(", "), "Check" => code
        }
        Report::Remedy.new(title: Checks.title(code), gain: gain, problem: problem.to_s,
          advice: advice, place: (place if file), line: line, source: source,
          facts: facts.reject { |_, text| text.empty? })
      end

      #: () -> Hash[String, untyped]
      def to_h
        endpoints = [self, *others].map { |own| {"name" => own.endpoint, "cost_ms" => own.cost_ms} }
        {
          "code" => code, "endpoint" => endpoint, "file" => file, "line" => line,
          "cost_ms" => cost_ms, "cost_mb" => cost_mb, "message" => message, "callers" => callers,
          "endpoints" => endpoints, "source" => source.to_a
        }
      end
    end
  end
end
