# frozen_string_literal: true

module Paceline
  module Init
    # Writes a paceline.yml from an app, a HAR file or a log.
    class Generator
      # @rbs @dir: String
      # @rbs @output: OutputFile
      # @rbs @progress: Experiment::Progress
      # @rbs @draft: Draft

      #: (String, OutputFile, Experiment::Progress) -> void
      def initialize(dir, output, progress)
        @dir = dir
        @output = output
        @progress = progress
      end

      # `from` is a HAR file or a log. Without it, the actions come from the app.
      #
      #: (?from: String?, ?unconfined: bool) -> Draft
      def write(from: nil, unconfined: false)
        @output.check(from)
        @draft = Draft.new(@output.inherited_keys)
        @draft.keys["unconfined"] = "true" if unconfined
        fill(from)
        variables = @draft.variables
        @draft.notes << "Export #{variables.join(", ")} before you run Paceline." if variables.any?
        @output.write(Document.new(@draft).to_s)
        @draft
      end

      private

      #: (String?) -> void
      def fill(path)
        return with_app { |app| FromApp.new(app, @draft).fill } unless path

        InputFile.open(path) do |input|
          recording = FromHar.new(input, @draft) if input.har?
          import(recording || FromLog.new(input, @draft, @progress), input)
        end
      ensure
        @progress.clear
      end

      # An import is still useful if the app does not run here.
      #
      #: (FromHar | FromLog, InputFile) -> void
      def import(importer, input)
        runnable = File.file?(File.join(@dir, "config.ru")) && @draft.unset_variables.empty?
        return importer.fill unless runnable

        begin
          with_app { |app| importer.fill_with(app) }
        rescue Error => error
          raise if error.is_a?(InputError) && error.place[:file] == input.path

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

      #: () { (AppCopy) -> void } -> void
      def with_app(&block)
        AppCopy.open(@dir, File.dirname(@output.path), @draft, @progress, &block)
      end
    end
  end
end
