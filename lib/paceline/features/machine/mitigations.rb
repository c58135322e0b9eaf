# frozen_string_literal: true

module Paceline
  module Machine
    # The kernel's defences against flaws of the CPU. Paceline never advises turning them off.
    class Mitigations < CheckupTopic
      #: () -> Array[Finding]
      def findings
        states = @facts.mitigations
        return [Finding.new("mitigations", :unknown, nil, UNREAD, nil)] unless states

        affected = states.reject { |_, state| state == "Not affected" }
        listed = affected.map do |name, state|
          Finding.new(name, state.start_with?("Unknown") ? :unknown : :note, state, nil, nil)
        end
        [summary(states.values.grep(/\A(KVM: )?Mitigation/).size, states.size), *listed]
      end

      private

      #: (Integer, Integer) -> Finding
      def summary(on, all)
        value = "on for #{on} of #{Figures.count(all, "known flaw")}"
        reason = "They make system calls and context switches slower, " \
          "so measure with those of production."
        Finding.new("mitigations", :note, value, (reason if on.positive?), nil)
      end
    end
  end
end
