# frozen_string_literal: true

module Paceline
  module Init
    # Writes a paceline.yml from an app's routes, a HAR file or a log.
    class Drafting
      # @rbs @dir: String
      # @rbs @destination: Destination
      # @rbs @progress: Experiment::Progress
      # @rbs @draft: Draft

      #: (String, Destination, Experiment::Progress) -> void
      def initialize(dir, destination, progress)
        @dir = dir
        @destination = destination
        @progress = progress
      end

      # `from` is a HAR file or a log. Without it, the actions come from the app's routes.
      #
      #: (?from: String?, ?unconfined: bool) -> Draft
      def write(from: nil, unconfined: false)
        @destination.check(from)
        @draft = Draft.new(@destination.inherited_keys)
        @draft.keys["unconfined"] = "true" if unconfined
        fill(from)
        variables = @draft.variables
        @draft.notes << "Export #{variables.join(", ")} before you run Paceline." if variables.any?
        @destination.write(Document.new(@draft).to_s)
        @draft
      end

      private

      #: (String?) -> void
      def fill(path)
        return with_workshop { |workshop| FromRoutes.new(workshop, @draft).fill } unless path

        Source.open(path) do |source|
          recording = FromHar.new(source, @draft) if source.har?
          import(recording || FromLog.new(source, @draft, @progress), source)
        end
      ensure
        @progress.clear
      end

      # An import is worth having even if the app does not run here.
      #
      #: (FromHar | FromLog, Source) -> void
      def import(importer, source)
        runnable = File.file?(File.join(@dir, "config.ru")) && @draft.unset_variables.empty?
        return importer.fill unless runnable

        begin
          with_workshop { |workshop| importer.fill_with(workshop) }
        rescue Error => error
          raise if error.is_a?(InputError) && error.file == source.path

          note_untried(error)
          importer.fill
        end
      end

      #: (Error) -> void
      def note_untried(error)
        cause = "Cause: #{error.logged_exception}" if error.logged_exception
        reason = [error.message.lines.first&.strip, cause].compact.join(" ")
        @draft.notes << "The actions are untried; `paceline check` says more. #{reason}"
      end

      #: () { (Workshop) -> void } -> void
      def with_workshop(&block)
        Workshop.open(@dir, File.dirname(@destination.path), @draft, @progress, &block)
      end
    end
  end
end
