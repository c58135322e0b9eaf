# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline load`: one round of steady load on a server that is already running.
    class LoadCommand < Measure
      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "load URL", "Put load on a running server"
        thor.long_desc <<~TEXT, wrap: false
          Sends requests for ten seconds, and prints percentiles, a histogram and errors.

            paceline load http://127.0.0.1:3000/posts --users 32
            paceline load http://127.0.0.1:3000 --config paceline.yml --rate 50 --duration 1m
        TEXT
        thor.option :config, banner: "FILE", desc: "A config file to take the scenario from; flags win over it"
        thor.option :path, repeatable: true, banner: "PATH", desc: "A path to GET, in place of the scenario's actions; repeatable"
        Flags.settings(thor, %w[users rate seed timeout allow_errors] + Plan::Setting::STEADY.map(&:name))
        Flags.site(thor)
        Flags.output(thor)
      end

      #: (String?, Hash[String, untyped]) -> void
      def initialize(url, flags)
        Load::Jit.enable(restart: Plan::Site.url?(url))
        super
      end

      # The result comes first, whatever went wrong.
      #
      #: () -> void
      def run
        super
        result = @result
        judge(result) if result.is_a?(Report::LoadResult)
      end

      private

      #: () -> String
      def name = "load"

      #: (String?) -> Plan::Experiment
      def read_plan(url) = Plan::SiteExperiment.new(url, @flags)

      #: () -> void
      def conduct
        with_subjects { |subjects, writer| round(1, subjects, @plan.settings, writer) }
      end

      # The driver has caught a signal in order to finish its books, and here it is raised again.
      #
      #: (Integer, Array[Experiment::Subject::_Api], Plan::Settings, Run::Writer) -> void
      def round(index, subjects, settings, writer)
        @progress.round = index
        folder = writer.round(index)
        Experiment::Round.new(index, subjects, settings, folder, @progress).run
        folder.record.fetch("variants").each { |variant| variant.dig("load", "signal")&.then { |number| raise SignalException, number } }
      end

      #: () { (Array[Experiment::Subject::_Api], Run::Writer) -> void } -> void
      def with_subjects(&work)
        plan = @plan
        plan.is_a?(Plan::SiteExperiment) ? with_site(plan, &work) : super
      end

      #: (Plan::SiteExperiment) { (Array[Experiment::Subject::_Api], Run::Writer) -> void } -> void
      def with_site(plan)
        mention_unused_config
        confirm(plan.site) unless plan.site.loopback? || @flags["yes"]
        subjects = [Subjects::Url.new(plan)] #: Array[Experiment::Subject::_Api]
        subjects.each(&:prepare)
        yield subjects, begin_run(plan.variants)
      rescue Error => error
        raise error.exception(plan.secrets.scrub(error.message))
      ensure
        @progress.clear
      end

      #: () -> void
      def mention_unused_config
        file = Plan::Experiment::FILES.find { |candidate| File.file?(candidate) }
        @progress.say("#{file} is not used; add --config #{file}") if file && !@flags["config"] && Array(@flags["path"]).empty?
      end

      #: (Plan::Site) -> void
      def confirm(site)
        risk = "#{site.hostname} is not this machine's loopback, and load can bring a server down."
        raise InputError, "#{risk} If it is yours to test, pass --yes." unless $stdin.tty?

        $stderr.print("#{risk} Is it yours to test? [y/N] ")
        raise InputError, "Nothing was sent." unless $stdin.gets.to_s.strip.match?(/\Ay(es)?\z/i)
      end

      #: (Report::LoadResult) -> void
      def judge(result)
        total = result.totals.fetch(0)
        return if total.error_share <= @plan.settings.allow_errors

        first = result.run.measurements(0).fetch(0).record["first_failure"]
        raise Error, "No action succeeded. The first failure was #{first}" if result.futile?(total)

        raise Error, "#{Figures.whole(result.errors(0))} of #{Figures.count(total.tally.counts[:served], "request")} failed, " \
          "the first #{first}. #{ALLOW_ERRORS}"
      end
    end
  end
end
