# frozen_string_literal: true

module Paceline
  module Run
    # The plan as run.json holds it.
    class StoredPlan < Record
      # A variant's name, and the value of each of its knobs.
      class Variant < Record
        def name = required("name") #: String
        def knobs = raw("knobs").to_h #: Hash[String, String]
      end

      # What `capacity` raises step by step ("users" or "rate"), and the limits of its target.
      class Climb < Record
        def unit = raw("unit") #: String
        def slo = raw("slo").to_h #: Hash[String, Float]
      end

      def settings = Settings.new(required("settings")) #: Settings
      def capacity = Climb.new(raw("capacity")) #: Climb
      def variants = Variant.list(raw("variants")) #: Array[Variant]
      def endpoints = required("scenario").fetch("endpoints") #: Array[String]
      def app_dir = to_h.dig("app", "dir") #: String?
      def commands = raw("commands").to_a #: Array[String]

      # True if the run measured a URL.
      def site? = !raw("site").nil? #: bool

      # The files that measurements from elsewhere were read from.
      def files = raw("files") #: Array[String]?

      # What one sample is: a request, a run of a command, an iteration or a value.
      def unit = raw("unit") || "request" #: String

      # The endpoint of each step of each action, as an index into `endpoints`.
      #
      #: () -> Array[Integer]
      def steps = to_h.dig("scenario", "actions").to_a.flat_map { |action| action["endpoints"] }

      # A metric that this release does not know is left out.
      #
      #: () -> Array[Metric]
      def metrics
        names = raw("metrics")
        return Metric::USUAL unless names

        names.flat_map { |name| Metric::ALL.select { |metric| metric.name == name } }
      end
    end
  end
end
