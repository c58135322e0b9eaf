# frozen_string_literal: true

module Paceline
  module Fix
    # Gives a variant a patch. Only `fix` sets it, so it is not among the user's knobs.
    class PatchKnob < Knobs::Knob
      # @rbs @patch: Sandbox::Patch

      #: (Candidate) -> void
      def initialize(candidate)
        super("patch", candidate.proposal.title, "", nil)
        @patch = candidate.patch
      end

      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.patch = @patch
      end

      # A patch that does not apply has raised before the boot.
      #
      #: (Knobs::Knob::facts) -> String?
      def mismatch(observed) = nil
    end
  end
end
