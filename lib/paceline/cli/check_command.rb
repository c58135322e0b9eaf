# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline check`: one boot, each action once, and every request shown.
    class CheckCommand < Command
      # @rbs @plan: Plan::Experiment
      # @rbs @log: CheckLog

      #: () -> Symbol
      def self.group = :everyday

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "check [APP]", "Walk each action once, and show it"
        thor.long_desc <<~TEXT, wrap: false
          Use it to get a scenario right before you measure. It stores nothing.

            paceline check --config perf/paceline.yml
        TEXT
        Flags.app(thor)
        Flags.settings(thor, %w[seed timeout])
      end

      #: () -> void
      def run
        @plan = Plan::Experiment.new(argument, flags.merge("users" => "1"), single: true)
        @log = CheckLog.new(@plan.secrets) { |line| show(line) }
        begin
          new_session(@plan).run { |session| check(session) }
        ensure
          print_json(@log.to_h) if json?
        end
        raise failure if @log.failures.positive?

        show("Every action works.")
      end

      private

      #: (Session) -> void
      def check(session)
        app = session.apps.fetch(0)
        Error.blame(app.name, "prepare") { app.prepare }
        begin
          walk(app)
          notes = (session.workshop.notes + app.observe.notes).uniq
          notes.each { |code, message| @log.add_warning(code, message) }
        ensure
          app.stop
        end
      end

      #: () -> Error
      def failure
        names = @plan.scenario.actions.map(&:name)
        if names == ["GET /"]
          remedy = "To try other pages than /, give --path, or run `paceline init`."
        end
        Error.new("#{@log.failures} of #{Figures.count(names.size, "action")} failed.",
          code: :requests_failed, remedy: remedy)
      end

      #: (Subjects::App) -> void
      def walk(subject)
        seed = @plan.settings.seed
        progress.step("Booting the app")
        round = Experiment::Round::Key.new(1, seed, :diagnostic)
        Error.blame(subject.name, "boot") do
          subject.start(round) { |sample, exchange| @log.add_request(sample, exchange) }
        end
        @plan.scenario.actions.each do |action|
          @log.begin_action(action.name)
          subject.walk(action, Seed.derive(seed, action.name)) do |sample, exchange|
            @log.add_request(sample, exchange)
          end
        end
      end

      #: (String) -> void
      def show(line)
        return if json?

        progress.clear
        $stdout.puts(Figures.printable(@plan.secrets.scrub(line)))
        $stdout.flush
      end
    end
  end
end
