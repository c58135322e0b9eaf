# frozen_string_literal: true

module Paceline
  module Run
    # The plan as run.json holds it.
    class StoredPlan < Record
      # A variant's name, and the value of each of its knobs.
      class Variant < Record
        def name = required("name") #: String
        def knobs = raw("knobs").to_h #: Hash[String, String]

        # The factor of each of its `rows` knobs.
        #
        #: () -> Hash[String, Integer]
        def rows = knobs.select { |name, _| name.match?(/\Arows(\.|\z)/) }.transform_values(&:to_i)
      end

      # An action of the scenario. Its steps' `endpoints` are indexes into the plan's.
      class Action < Record
        def name = required("name") #: String
        def weight = required("weight").to_f #: Float
        def endpoints = required("endpoints") #: Array[Integer]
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
      def actions = Action.list(to_h.dig("scenario", "actions")) #: Array[Action]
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
      def steps = actions.flat_map(&:endpoints)

      # The keys that describe the app, the site or the commands, such as `setup`.
      #
      #: () -> Record::json
      def subject
        raw("app") || raw("site") || to_h.slice("dir", "commands", "build", "prepare", "extract")
      end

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
