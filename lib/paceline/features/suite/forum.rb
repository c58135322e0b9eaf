# frozen_string_literal: true

module Paceline
  module Suite
    # The bundled forum as a benchmark, without a server. It is prepared like any app, so that
    # each Ruby gets its gems and its data.
    class Forum < Subjects::Batches
      DIR = File.expand_path("../examples/forum", Plan::Benchmarks::BUNDLED)
      SCRIPT = File.join(Plan::Benchmarks::BUNDLED, "forum.rb")

      # @rbs @app: Subjects::App
      # @rbs @workshop: Subjects::AppWorkshop

      # One for each variant, or none if the forum cannot run under them all.
      #
      #: (Plan::Benchmarks, Subjects::Workshop, Integer) -> Array[Experiment::Subject]?
      def self.all(suite, workshop, endpoint)
        plan = suite.app_plan(DIR, workshop.subjects.map(&:variant))
        apps = Subjects::AppWorkshop.new(plan, workshop.workspace, workshop.progress)
        apps.subjects.map { |app| new(app, apps, endpoint).tap(&:prepare) }
      rescue Error => error
        reason = error.message.lines.first.to_s.strip
        workshop.notes << ["left_out", "The forum is left out: #{reason}"]
        nil
      end

      #: (Subjects::App, Subjects::AppWorkshop, Integer) -> void
      def initialize(app, workshop, endpoint)
        super(Plan::Variant.new("forum under #{app.name}", app.variant.knobs), endpoint: endpoint)
        @app = app
        @workshop = workshop
      end

      # One boot under its server checks that the knobs take effect.
      #
      #: () -> void
      def prepare
        @app.prepare
        @app.start(Experiment::Round::Key.new(0, 0, :diagnostic, nil)) { nil }
      ensure
        @app.stop
      end

      private

      #: (Experiment::Round::Key) -> Subjects::WorkerConnection
      def spawn_for(round)
        channel = Sandbox::Channel.new("#{@app.box.dir}.probe")
        template = @workshop.template(@app.launch)
        env = template.environment(@app.launch, @app.box, channel).merge(round.padding(name))
        env["RAILS_LOG_LEVEL"] = "error"
        command = [@app.launch.ruby.path, Plan::BenchmarkFile::RUNNER, SCRIPT]
        confinement = template.confinement(@app.box, channel)
        Subjects::WorkerConnection.new(name, round.settings&.timeout) do |input, output|
          confinement.spawn(command, env: env, dir: @app.box.root,
            log: File.join(channel.folder, "log"), pipes: {0 => input, 1 => output})
        end
      end
    end
  end
end
