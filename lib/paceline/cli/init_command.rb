# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline init`: writes a paceline.yml from an app, a recording or a log.
    class InitCommand
      # @rbs @dir: String
      # @rbs @flags: Hash[String, untyped]
      # @rbs @destination: Init::Destination
      # @rbs @draft: Init::Draft
      # @rbs @progress: Experiment::Progress

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "init [APP]", "Write a paceline.yml for an app"
        thor.long_desc <<~TEXT, wrap: false
          Boots a copy of the app in APP (default: here), tries its pages, and keeps
          those that work. For a plain sign-in form, first export PACELINE_LOGIN and
          PACELINE_PASSWORD.

            paceline init
            paceline init --from visit.har
            paceline init --from production.log.gz --config perf/paceline.yml
        TEXT
        thor.option :from, banner: "FILE", desc: "A HAR file, or a Rails, Lograge or nginx log; plain or gzipped"
        thor.option :config, banner: "FILE", desc: "The file to write (default: paceline.yml in APP)"
        thor.option :force, type: :boolean, desc: "Replace the file if it exists"
        Flags.unconfined(thor)
      end

      #: (String?, Hash[String, untyped]) -> void
      def initialize(app, flags)
        @dir = File.expand_path(app || ".")
        unless File.directory?(@dir)
          raise InputError, "There is no folder #{@dir}. Name the app's folder#{", and the file with --from" if File.file?(@dir)}."
        end

        @flags = flags
        @destination = Init::Destination.new(@dir, flags["config"], force: !!flags["force"])
        @destination.check(flags["from"])
        @draft = Init::Draft.new(@destination.inherited_keys)
        @draft.keys["unconfined"] = "true" if flags["unconfined"]
        @progress = Experiment::Progress.new($stderr)
      end

      #: () -> void
      def run
        fill
        @draft.notes << "Export #{@draft.variables.join(", ")} before you run Paceline." if @draft.variables.any?
        @destination.write(Init::Document.new(@draft).to_s)
        @draft.notes.each { |note| show(note) }
        conclude
      end

      private

      #: () -> void
      def fill
        return with_workshop { |workshop| Init::FromRoutes.new(workshop, @draft).fill } unless @flags["from"]

        Init::Source.open(@flags["from"]) do |source|
          recording = Init::FromHar.new(source, @draft) if source.har?
          import(recording || Init::FromLog.new(source, @draft, @progress), source)
        end
      ensure
        @progress.clear
      end

      # An import is worth having even if the app does not run here.
      #
      #: (Init::FromHar | Init::FromLog, Init::Source) -> void
      def import(importer, source)
        return importer.fill unless File.file?(File.join(@dir, "config.ru")) && @draft.unset_variables.empty?

        begin
          with_workshop { |workshop| importer.fill_with(workshop) }
        rescue Error => error
          raise if error.is_a?(InputError) && error.file == source.path

          first, *rest = error.message.lines.map(&:strip)
          @draft.notes << ["The actions are untried; `paceline check` says more.", first, *rest.grep(/\ACause: /).first(1)].join(" ")
          importer.fill
        end
      end

      #: () { (Init::Workshop) -> void } -> void
      def with_workshop(&block) = Init::Workshop.open(@dir, File.dirname(@destination.path), @draft, @progress, &block)

      #: () -> void
      def conclude
        working = @draft.working.size
        left = @draft.actions.size - working
        if working.zero?
          raise Error, "Wrote #{@destination.path}, but no action works yet. Its comments say why. Add a path that works."
        end

        comments = ", and #{left} left out as comments" if left.positive?
        show("Wrote #{@destination.path} with #{Figures.count(working, "action")}#{comments}.")
        show("Next: run `paceline check`#{" with the same --config" if @flags["config"]}.")
      end

      #: (String) -> void
      def show(line) = $stdout.puts(Figures.printable(line))
    end
  end
end
