# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline check`: one boot, each action once, and every request shown.
    class CheckCommand < Command
      # @rbs @plan: Plan::Experiment
      # @rbs @failures: Integer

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
        @failures = 0
        new_session(@plan).run { |session| check(session) }
        raise Error, failure_summary if @failures.positive?

        show("Every action works.")
      end

      private

      #: (Session) -> void
      def check(session)
        app = session.apps.fetch(0)
        app.prepare
        begin
          walk(app)
          notes = (session.workshop.notes + app.observe.notes).uniq
          notes.each { |code, message| show("Warning (#{code}): #{message}") }
        ensure
          app.stop
        end
      end

      #: () -> String
      def failure_summary
        names = @plan.scenario.actions.map(&:name)
        summary = "#{@failures} of #{Figures.count(names.size, "action")} failed."
        return summary unless names == ["GET /"]

        "#{summary} To try other pages than /, give --path, or run `paceline init`."
      end

      #: (Subjects::App) -> void
      def walk(subject)
        seed = @plan.settings.seed
        progress.step("Booting the app")
        heading = true
        subject.start(Experiment::Round::Key.new(1, seed, :diagnostic)) do |sample, exchange|
          show("sign in") if heading
          heading = false
          show_request(sample, exchange)
        end
        @plan.scenario.actions.each do |action|
          show(action.name)
          subject.walk(action, Seed.derive(seed, action.name)) do |sample, exchange|
            show_request(sample, exchange)
          end
        end
      end

      #: (Load::Sample, Load::Exchange) -> void
      def show_request(sample, exchange)
        response = exchange.response
        answer = response ? describe(sample, response) : "no answer"
        show("  #{sample.ok? ? "ok    " : "FAILED"} #{exchange.request} -> #{answer}")
        return if sample.ok? || sample.phase == :sign_in

        @failures += 1
        sample.complaint.to_s.each_line(chomp: true) { |line| show("         #{line}") }
      end

      #: (Load::Sample, Wire::Response) -> String
      def describe(sample, response)
        location = response.header("location")
        title = response.body&.[](%r{<title>\s*([^<]*?)\s*</title>}n, 1)
        about = location ? "to #{location}" : title && "\"#{title}\""
        type = response.header("content-type")&.[](/[^;]*/)
        time = "#{Figures.number(sample.seconds * 1000)} ms"
        Utf8.from([sample.status, type, "#{sample.bytes} bytes", time, about].compact.join(", "))
      end

      #: (String) -> void
      def show(line)
        progress.clear
        $stdout.puts(Figures.printable(@plan.secrets.scrub(line)))
        $stdout.flush
      end
    end
  end
end
