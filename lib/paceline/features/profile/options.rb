# frozen_string_literal: true

module Paceline
  module Profile
    # What is profiled, and with which profiler.
    class Options < Run::Record
      MODES = %w[wall cpu allocations].freeze #: Array[String]
      SAMPLERS = %w[vernier stackprof].freeze #: Array[String]
      TITLES = {"vernier" => "Vernier", "stackprof" => "StackProf"}.freeze #: Hash[String, String]
      VERNIER_FROM = "3.2.1"

      # Milliseconds between samples, by scope.
      # In a virtual machine, one sample of a deep stack can cost 0.15 ms.
      INTERVAL = {"requests" => 8.0, "boot" => 4.0, "command" => 4.0}.freeze #: Hash[String, Float]
      INTERVALS = 0.2..500.0 #: Range[Float]

      # Objects between samples. It is a prime, so that it does not fall in step with a loop.
      OBJECTS = 53

      def mode = required("mode") #: String
      def profiler = required("profiler") #: String
      def interval = required("interval") #: Float | Integer

      # "requests", "boot" or "command".
      def scope = required("scope") #: String

      class << self
        # `interval` is a time with its unit, such as "2ms".
        #
        #: (String, ?mode: String?, ?profiler: String?, ?exact: bool, ?native: bool,
        #    ?interval: String?) -> Options
        def read(scope, mode: nil, profiler: nil, exact: false, native: false, interval: nil)
          chosen = [("ruby-prof" if exact), ("perf" if native), profiler].compact
          if chosen.size > 1
            raise InputError.new("--exact, --native and --profiler each choose a profiler.",
              code: :bad_usage, remedy: "Give just one.")
          end

          mode ||= native ? "cpu" : "wall"
          if native && mode != "cpu"
            raise InputError.new("--native samples only CPU time.", code: :bad_usage,
              flag: "--native", remedy: "Leave out --mode #{mode}.")
          end

          by_time = !exact && mode != "allocations"
          usual = (mode == "allocations") ? OBJECTS : INTERVAL.fetch(scope)
          given = InputError.about("--interval") { milliseconds(interval, by_time) } if interval
          new("mode" => mode, "scope" => scope, "profiler" => chosen.first || "auto",
            "interval" => given || usual)
        end

        private

        #: (String, bool) -> Float
        def milliseconds(text, by_time)
          unless by_time
            raise InputError.new("it is the time between samples, " \
              "and this profile takes none by time.", code: :bad_usage, remedy: "Leave it out.")
          end

          value = Quantity.seconds(text) * 1000
          return value if INTERVALS.cover?(value)

          raise InputError.new("`#{text}` is out of range.", code: :bad_value,
            remedy: "Give from 0.2ms to 500ms.")
        end
      end

      # Chooses one profiler that all the Rubies can run, since two would see different things.
      #
      #: (Array[Sandbox::Ruby]) -> Options
      def on(rubies)
        other = rubies.find { |ruby| ruby.engine != "ruby" }
        if other
          raise InputError.new("#{other.path} is #{other.engine}, " \
            "and the profilers work only in CRuby.", code: :unsupported, remedy: "Use a CRuby.")
        end

        old = rubies.find { |ruby| !ruby.at_least?(VERNIER_FROM) }
        if old && profiler == "vernier"
          raise InputError.new("Vernier needs Ruby #{VERNIER_FROM} or later, and this is #{old}.",
            code: :unsupported, remedy: "Leave out --profiler.")
        end
        return self unless profiler == "auto"

        Options.new(to_h.merge("profiler" => old ? "stackprof" : "vernier"))
      end

      #: () -> bool
      def exact? = profiler == "ruby-prof"

      #: () -> bool
      def time? = mode != "allocations"

      #: () -> bool
      def native? = profiler == "perf"

      #: () -> String
      def title = TITLES.fetch(profiler, profiler)

      #: () -> String
      def unit = time? ? "ms" : "objects"

      #: () -> String
      def counted = exact? ? "calls" : "samples"
    end
  end
end
