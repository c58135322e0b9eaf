# frozen_string_literal: true

module Paceline
  module Fix
    # Makes the apps of each stage anew, so that none has warmer caches or older data.
    class Copies
      PRESENT = "present"

      # @rbs @workshop: Subjects::Workshop
      # @rbs @knobs: Array[Knobs::Knob]
      # @rbs @dir: String
      # @rbs @digest: String?
      # @rbs @copied: Array[Sandbox::Patch]

      # Make it before the app is prepared.
      #
      #: (Session) -> void
      def initialize(session)
        @workshop = session.workshop
        @knobs = session.plan.variants.fetch(0).knobs
        @dir = session.apps.fetch(0).launch.dir
        @digest = session.writer.head.sources.variants.first&.files
        @copied = []
      end

      #: (?String) -> Subjects::App
      def present(name = PRESENT) = prepared(Plan::Variant.new(name, @knobs))

      #: (Candidate) -> Subjects::App
      def patched(candidate)
        app = prepared(Plan::Variant.new(candidate.name, [*@knobs, PatchKnob.new(candidate)]))
        check_unchanged(candidate) if app.launch.early_patch
        app
      end

      # Runs the block with the candidates that are not rejected. A candidate that fails in it
      # is rejected, and the block runs again without it. Returns nil if none is left.
      #
      #: [T] (Array[Candidate]) { (Array[Candidate]) -> T } -> T?
      def surviving(candidates)
        left = candidates.reject(&:rejection)
        yield left if left.any?
      rescue Error => error
        culprit = left.to_a.find { |candidate| candidate.name == error.variant }
        raise unless culprit

        culprit.rejection = Rejection.new(:failed, error.problem.lines.first(2).join(" ").strip)
        retry
      end

      private

      #: (Plan::Variant) -> Subjects::App
      def prepared(variant)
        app = @workshop.subject(variant) #: untyped
        Error.blame(variant.name, "prepare") { app.prepare }
        app
      end

      # Such a patch is made to a new copy of the checkout. An edit of the user's since the first
      # copy would count as part of the patch.
      #
      #: (Candidate) -> void
      def check_unchanged(candidate)
        return if @copied.include?(candidate.patch) || @digest.nil?
        return @copied << candidate.patch if Run::Tree.new(@dir).digest == @digest

        raise Dropout.new(candidate.name, "The checkout changed while Paceline ran.")
      end
    end
  end
end
