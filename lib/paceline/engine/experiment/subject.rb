# frozen_string_literal: true

module Paceline
  module Experiment
    # One variant of the thing that is measured: an app, a URL, a command or a block.
    #
    # It is prepared once. In each round it is started, performs slices and is stopped.
    # A subclass must define `name` and `perform`. The other methods have defaults.
    class Subject
      #: () -> String
      def name = variant.name

      #: () -> Plan::Variant
      def variant = raise(NotImplementedError)

      # How its process is started. Only the subjects of a workshop have this.
      #
      #: () -> Sandbox::Launch
      def launch = raise(NotImplementedError)

      # Does the slow work that all rounds share, such as a build.
      #
      #: () -> void
      def prepare = nil

      # The block is given each request that starting needs, such as those of a sign-in.
      #
      #: (Round::Key) { (Load::Sample, Load::Exchange) -> void } -> void
      def start(round, &on_request) = nil

      # The block gives the round's log, for a slice too long to keep its samples in memory.
      #
      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &log) = raise(NotImplementedError)

      # Waits until it has been idle for `quiet` seconds.
      # Returns the seconds of work that it did after its last response.
      #
      #: (Float) -> Float
      def settle(quiet) = 0.0

      #: () -> Observation
      def observe = Observation.new

      # True if its round ends when `finished?` says so, and not after `round_time`.
      #
      #: () -> bool
      def ends_round? = false

      # Asked after each timed slice, if `ends_round?` is true.
      #
      #: () -> bool
      def finished? = true

      # Each worker's answer to a question that a part of the probe has registered.
      #
      #: (String, *untyped) -> Array[Hash[String, untyped]]
      def ask(question, *arguments) = []

      # All that the probe saw in the first worker.
      #
      #: () -> Hash[String, untyped]
      def facts = {}

      #: () -> Float
      def cpu_seconds = 0.0

      # The part of `cpu_seconds` that a database server has used for it.
      #
      #: () -> Float
      def database_seconds = 0.0

      # True if its times can leave out the wait for a core, so that it may share one.
      #
      #: () -> bool
      def core_clock? = false

      # From now on, its requests are timed by a core clock, which is returned, or by none.
      #
      #: (bool) -> Sandbox::CoreClock?
      def use_core_clock(wanted) = nil

      # The endpoint of a slice that it has yet to perform. Only a subject with a core clock knows.
      #
      #: (Load::Slice) -> Integer?
      def next_endpoint(slice) = nil

      # True if its spares can be measured while it is, as they share no server with it.
      #
      #: () -> bool
      def self_contained? = false

      # The processes that may be pinned to one core.
      #
      #: () -> Array[Integer]
      def pids = []

      # The end of its logs, without secrets.
      #
      #: () -> String
      def log = ""

      #: () -> void
      def stop = nil

      # A prepared copy that can run beside this subject, or nil if there can be none.
      #
      #: () -> Subject?
      def spare = nil

      # Asked of a running spare: true if its original can run at the same time.
      #
      #: () -> bool
      def room_for_another? = true

      # Frees its files and databases. It cannot be started again.
      #
      #: () -> void
      def discard = nil
    end
  end
end
