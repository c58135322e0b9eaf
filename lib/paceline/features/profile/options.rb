# frozen_string_literal: true

module Paceline
  module Profile
    # What is profiled, and with which profiler.
    class Options
      MODES = %w[wall cpu allocations].freeze #: Array[String]
      SAMPLERS = %w[vernier stackprof].freeze #: Array[String]
      TITLES = {"vernier" => "Vernier", "stackprof" => "StackProf"}.freeze #: Hash[String, String]
      VERNIER_FROM = "3.2.1"

      # Milliseconds between samples, by scope. In a virtual machine, one of a deep stack can cost 0.15 ms.
      INTERVAL = {"requests" => 8.0, "boot" => 4.0, "command" => 4.0}.freeze #: Hash[String, Float]
      INTERVALS = 0.2..500.0 #: Range[Float]

      # Objects between samples: a prime, so as not to keep step with a loop.
      OBJECTS = 53

      attr_reader :mode #: String
      attr_reader :profiler #: String
      attr_reader :interval #: Float | Integer

      # Requests, a boot or a command.
      attr_reader :scope #: String

      class << self
        #: (Hash[String, untyped], String) -> Options
        def read(flags, scope)
          chosen = [("ruby-prof" if flags["exact"]), ("perf" if flags["native"]), flags["profiler"]].compact
          raise InputError, "--exact, --native and --profiler each choose a profiler. Give just one." if chosen.size > 1

          mode = flags["mode"] || (flags["native"] ? "cpu" : "wall")
          raise InputError, "--native samples only CPU time. Leave out --mode #{mode}." if flags["native"] && mode != "cpu"

          new("mode" => mode, "scope" => scope, "profiler" => chosen.first || "auto", "interval" => interval(flags, mode, scope))
        end

        private

        #: (Hash[String, untyped], String, String) -> (Float | Integer)
        def interval(flags, mode, scope)
          text = flags["interval"]
          return (mode == "allocations") ? OBJECTS : INTERVAL.fetch(scope) unless text
          if flags["exact"] || mode == "allocations"
            raise InputError, "it is the time between samples, and this profile takes none by time. Leave it out."
          end

          milliseconds = Quantity.seconds(text) * 1000
          INTERVALS.cover?(milliseconds) ? milliseconds : raise(InputError, "`#{text}` is out of range. Give from 0.2ms to 500ms.")
        rescue InputError => error
          raise InputError, "--interval: #{error.message}"
        end
      end

      #: (Hash[String, untyped]) -> void
      def initialize(values)
        @mode = values.fetch("mode")
        @scope = values.fetch("scope")
        @profiler = values.fetch("profiler")
        @interval = values.fetch("interval")
      end

      # These options with one profiler that all the Rubies can run, since two would differ in what they see.
      #
      #: (Array[Sandbox::Ruby]) -> Options
      def on(rubies)
        other = rubies.find { |ruby| ruby.engine != "ruby" }
        raise InputError, "#{other.path} is #{other.engine}, and the profilers work only in CRuby. Use a CRuby." if other

        old = rubies.find { |ruby| !ruby.at_least?(VERNIER_FROM) }
        if old && profiler == "vernier"
          raise InputError, "Vernier needs Ruby #{VERNIER_FROM} or later, and this is #{old}. Leave out --profiler."
        end
        return self unless profiler == "auto"

        Options.new(to_h.merge("profiler" => old ? "stackprof" : "vernier"))
      end

      #: () -> bool
      def exact? = profiler == "ruby-prof"

      #: () -> bool
      def native? = profiler == "perf"

      #: () -> String
      def title = TITLES.fetch(profiler, profiler)

      #: () -> String
      def unit = (mode == "allocations") ? "objects" : "ms"

      #: () -> String
      def counted = exact? ? "calls" : "samples"

      #: () -> Hash[String, untyped]
      def to_h = {"mode" => mode, "scope" => scope, "profiler" => profiler, "interval" => interval}
    end
  end
end
