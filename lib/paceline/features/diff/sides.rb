# frozen_string_literal: true

require "fileutils"

module Paceline
  module Diff
    # The base and the working tree, prepared once. The base stays up from one count to the next.
    class Sides
      # A change to these files needs only a new boot. Any other may change the gems, the schema,
      # the assets or the data.
      CODE = %r{
        \A(app/(?!assets/|javascript/|frontend/).*\.(rb|erb|haml|slim|jbuilder|builder) |
        config/routes(/.*)?\.rb | config/locales/.*)\z
      }x

      # After this many seconds the base is counted again, as pages may depend on the time.
      BASE_LIFE = 300.0

      attr_reader :plan #: Plan::Experiment

      # @rbs @owner: Session
      # @rbs @prepared: bool
      # @rbs @counting: Counting?
      # @rbs @counted_at: Float
      # @rbs @copied_at: Time

      # The `owner` holds the workspace, so the sides last until it ends.
      #
      #: (Session) -> void
      def initialize(owner)
        @owner = owner
        @plan = owner.plan
        @prepared = false
        @copied_at = Time.at(0)
      end

      # Counts both sides, as the run of `session`. `saved` has the files that have changed
      # since the first count began.
      #
      #: (Session, ?Array[String]) -> void
      def count(session, saved = [])
        session.begin("diff", plan.to_h)
        @owner.apps.each(&:prepare) unless @prepared
        @prepared = true
        update_head(saved) if saved.any?
        session.writer.note(@owner.workshop.notes)
        @owner.progress.step("Counting both sides")
        session.writer.amend("counts" => {"variants" => counting.count([head])})
      rescue Error => error
        stop unless error.variant == @owner.plan.variants.last&.name
        raise
      end

      # True if `count` can take these files in. A `build:` may read any file.
      #
      #: (Array[String]) -> bool
      def can_update?(saved)
        @prepared && !plan.app.build && plan.app.copies != "reuse" &&
          saved.all? { |path| path.scrub.match?(CODE) }
      end

      #: () -> void
      def stop
        @counting&.stop
        @counting = nil
      end

      private

      #: () -> Subjects::App
      def head = @owner.apps.fetch(1)

      #: () -> Counting
      def counting
        stop if @counting && Clock.now - @counted_at > BASE_LIFE
        @counted_at = Clock.now unless @counting
        @counting ||= Counting.new(plan, @owner.apps.fetch(0))
      end

      # Bootsnap knows a file by its size and the second of its last change. So each copy gets
      # a later second than the one before.
      #
      #: (Array[String]) -> void
      def update_head(saved)
        head.prepare
        @copied_at = ((@copied_at > Time.now) ? @copied_at : Time.now) + 1
        saved.each { |path| copy(File.join(head.box.origin, path), File.join(head.box.root, path)) }
      end

      # A file that was removed is removed from the copy too.
      #
      #: (String, String) -> void
      def copy(source, target)
        FileUtils.rm_f(target)
        FileUtils.mkdir_p(File.dirname(target)) if File.file?(source)
        IO.copy_stream(source, target)
        File.utime(@copied_at, @copied_at, target)
      rescue Errno::ENOENT
        nil
      end
    end
  end
end
