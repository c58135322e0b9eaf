# frozen_string_literal: true

module Paceline
  module Machine
    # The kernel's defences against flaws of the CPU. Turning them off is never the advice.
    class Mitigations < CheckupTopic
      #: () -> Array[Finding]
      def findings
        states = @facts["mitigations"] or return [Finding.new("mitigations", :unknown, nil, UNREAD, nil)]
        affected = states.reject { |_, state| state == "Not affected" }
        listed = affected.map { |name, state| Finding.new(name, state.start_with?("Unknown") ? :unknown : :note, state, nil, nil) }
        [summary(states.values.grep(/\A(KVM: )?Mitigation/).size, states.size), *listed]
      end

      private

      #: (Integer, Integer) -> Finding
      def summary(on, all)
        reason = "They make system calls and context switches dearer, so measure with those of production." if on.positive?
        Finding.new("mitigations", :note, "on for #{on} of #{Figures.count(all, "known flaw")}", reason, nil)
      end
    end
  end
end
