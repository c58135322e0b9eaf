# frozen_string_literal: true

require "shellwords"

module Paceline
  module CLI
    # Runs an experiment on an app, stores it and prints its result. What was
    # measured before an interrupt or a failure is printed too.
    class Measure < AppCommand
      ALLOW_ERRORS = "--allow-errors PCT lets a share pass."

      # @rbs @writer: Run::Writer?
      # @rbs @result: Report::Result?
      # @rbs @cluster: Fleet::Cluster?
      # @rbs @sources: Hash[String, untyped]?

      # The end of every command that stores a run: it leaves report.html there, and prints the result.
      #
      #: (Report::Result, String?) -> void
      def self.present(result, format)
        Report::Formats.leave_page(result)
        Report::Formats.write(format, result, $stdout) if format
        $stdout.flush
      end

      #: () -> void
      def run
        conduct
        finish({"status" => "done"})
      rescue FailedRequests => error
        finish(error.to_ending)
        raise unless %w[compare bench audit profile memory noise].include?(name) && !error.crashed?

        raise error.exception("#{error.message}\n#{ALLOW_ERRORS}")
      rescue Error => error
        finish(error.to_ending, always: false)
        raise
      rescue SignalException
        finish({"status" => "interrupted"})
        @result&.then { |result| @progress.say("To go on: paceline resume #{result.run.dir.shellescape}") } if ResumeCommand::COMMANDS.include?(name)
        raise
      end

      private

      #: () -> String
      def name = raise(NotImplementedError)

      # The policy where --rounds is not given.
      #
      #: (Experiment::Budget) -> Experiment::Runner::_Policy
      def default_policy(budget) = raise(NotImplementedError)

      #: () -> Experiment::Runner::_Policy
      def stopping_policy
        rounds = @plan.settings.rounds
        rounds ? Experiment::FixedRounds.new(shard.share(rounds)) : default_policy(Experiment::Budget.new(@plan.settings.budget))
      end

      #: () -> Run::Shard
      def shard = Run::Shard.read(@flags["shard"])

      # The budget starts once the subjects are prepared, so that a slow build cannot cost a gate its rounds.
      #
      #: () -> void
      def conduct
        shard
        @cluster = Fleet::Cluster.for(@flags, @plan, @progress)&.tap(&:check)
        Subjects::Workshop.check(@plan) unless @cluster
        with_subjects { |subjects, writer| run_rounds(subjects, writer, stopping_policy) }
      end

      #: (Array[Experiment::Subject::_Api], Run::Writer, Experiment::Runner::_Policy) -> void
      def run_rounds(subjects, writer, policy)
        cluster = @cluster
        return cluster.run(writer, policy) if cluster

        without = @flags["without"].to_a.map { |place| subjects.fetch(place).name }
        Experiment::Runner.new(subjects, round_settings, writer, @progress).run(policy, shard: shard, without: without)
      end

      #: () -> Plan::Settings
      def round_settings = @plan.settings

      # The block is given the subjects, prepared, and the run to write.
      #
      #: () { (Array[Experiment::Subject::_Api], Run::Writer) -> void } -> void
      def with_subjects
        with_workshop(run_dir: @flags["out"]&.then { |dir| File.expand_path(dir) }) do |workshop|
          @sources = Run::Sources.new(@plan, workshop.subjects).to_h
          writer = begin_run(workshop.subjects.map(&:variant))
          elsewhere = @cluster && Fleet::Order::LOCAL.none? { |flag| @flags[flag] }
          subjects = elsewhere ? workshop.subjects : prepare(workshop, writer)
          writer.note(workshop.notes)
          # A command's build writes into its folder, and a later look will find that there.
          writer.amend("sources" => Run::Sources.new(@plan, workshop.subjects).to_h) unless @plan.app?
          yield subjects, writer
        end
      end

      #: (untyped, Run::Writer) -> Array[Experiment::Subject::_Api]
      def prepare(workshop, writer) = workshop.subjects.map { |subject| subject.tap(&:prepare) }

      #: (Array[Plan::Variant]) -> Run::Writer
      def begin_run(measured)
        writer = Run::Writer.new(@flags["out"] || Run::Writer.default_dir, @plan.secrets, again: !!@flags["resume"])
        if @flags["resume"]
          Run::Resumption.new(writer).begin("command" => name, "plan" => stored_plan(measured), "sources" => @sources)
        else
          writer.begin(name, stored_plan(measured))
          places = [] #: Array[untyped]
          writer.amend({"sources" => @sources, "shards" => (places if @flags["shard"])}.compact)
        end
        writer.remember(@flags, seed: @plan.settings.seed)
        @writer = writer
      end

      #: (Array[Plan::Variant]) -> Hash[String, untyped]
      def stored_plan(measured) = @plan.to_h(measured)

      #: (Hash[String, untyped], ?always: bool) -> void
      def finish(ending, always: true)
        writer = @writer or return
        writer.amend("ending" => ending)
        return if @flags["node"]

        result = @result = Report::Result.of(Run::Folder.new(writer.dir))
        Measure.present(result, @flags.fetch("format")) if always || result.rounds.positive?
      end
    end
  end
end
