# frozen_string_literal: true

module Paceline
  module Diff
    # Counts again at each save, until it is interrupted.
    class Watch
      POLL = 0.2

      # A save can be several writes. It is over when nothing has changed for this long.
      QUIET = 0.05

      # @rbs @base: Base
      # @rbs @progress: Experiment::Progress
      # @rbs @out: String?
      # @rbs @seen: WorkingTree
      # @rbs @answered: bool

      # `out` is the folder of the runs, if it is not the usual one.
      #
      #: (Base, Experiment::Progress, ?out: String?) -> void
      def initialize(base, progress, out: nil)
        @base = base
        @progress = progress
        @out = out && File.expand_path(out)
        @answered = false
      end

      # The block is called for each answer, and passes its arguments to Sides#count.
      # Bad input ends the watch only before its first answer. Later it waits for the next save.
      #
      #: () { (Sides, Array[String]) -> void } -> void
      def run(&answer)
        loop do
          @seen = files
          watch_prepared(&answer)
        rescue Error => error
          raise if error.is_a?(InputError) && !@answered

          report(error)
          await_save
        end
      end

      private

      # Returns when a save needs both sides to be prepared again.
      #
      #: () { (Sides, Array[String]) -> void } -> void
      def watch_prepared(&answer)
        commit = @base.commit
        Session.new(@base.plan(commit), out: @out, progress: @progress).run do |owner|
          sides = Sides.new(owner)
          saved = [] #: Array[String]
          loop do
            attempt(sides, saved, &answer)
            saved |= await_save
            break unless sides.can_update?(saved) && @base.commit == commit
          end
        ensure
          sides&.stop
        end
      end

      #: (Sides, Array[String]) { (Sides, Array[String]) -> void } -> void
      def attempt(sides, saved)
        yield sides, saved
        @answered = true
      rescue Error => error
        raise if error.is_a?(InputError) && !@answered

        report(error)
      end

      #: (Error) -> void
      def report(error) = @progress.say("paceline: #{error.message}")

      # Returns the changed files, once they have stopped changing.
      #
      #: () -> Array[String]
      def await_save
        @progress.say("Watching for changes. Press Ctrl-C to stop.")
        saved = [] #: Array[String]
        loop do
          sleep(saved.empty? ? POLL : QUIET)
          now = files
          changed = now.changed_since(@seen)
          @seen = now
          break if changed.empty? && saved.any?

          saved |= changed
        end
        @progress.say("\nSaved: #{Figures.list(saved)}")
        saved
      end

      #: () -> WorkingTree
      def files = WorkingTree.new(@base.dir, @base.repository, also: @base.configs, except: @out)
    end
  end
end
