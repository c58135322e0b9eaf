# frozen_string_literal: true

module Paceline
  module Machine
    # A group of findings that follow from a machine's facts alone.
    class CheckupTopic
      UNREAD = "This system does not show it, as is common in virtual machines and containers."

      # @rbs @facts: Run::HostFacts

      #: (Run::HostFacts) -> void
      def initialize(facts)
        @facts = facts
      end

      #: () -> Array[Finding]
      def findings = raise(NotImplementedError)

      private

      # The block runs only if the fact is known. It returns the fact in words, and whether it is
      # bad.
      #
      #: [T < Object] (String, T?, String, String, ?Symbol)
      #    { (T) -> [String, boolish] } -> Finding
      def judge(name, fact, reason, remedy, status = :warning)
        return Finding.new(name, :unknown, nil, UNREAD, nil) if fact.nil?

        value, bad = yield(fact)
        return Finding.new(name, :ok, value, nil, nil) unless bad

        Finding.new(name, status, value, reason, remedy)
      end

      #: (String) -> Array[Integer]?
      def sysctl(name) = @facts.sysctl(name)

      # Whether this is that version of Linux or a later one. Nil if the version is not known.
      #
      #: (String) -> bool?
      def linux_from?(version)
        release = @facts.system.to_s[/\ALinux (\d+\.\d+)/, 1]
        Gem::Version.new(release) >= Gem::Version.new(version) if release
      end
    end
  end
end
