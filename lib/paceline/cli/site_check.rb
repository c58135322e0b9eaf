# frozen_string_literal: true

module Paceline
  module CLI
    # What the user is told and asked before load goes to a running server.
    class SiteCheck
      # @rbs @flags: Hash[String, untyped]
      # @rbs @progress: Experiment::Progress

      #: (Hash[String, untyped], Experiment::Progress) -> void
      def initialize(flags, progress)
        @flags = flags
        @progress = progress
      end

      #: (Plan::SiteExperiment) -> void
      def run(plan)
        mention_unused_config
        mention_skipped(plan.skipped_writes)
        confirm(plan.site) unless plan.site.loopback? || @flags["yes"]
      end

      private

      #: () -> void
      def mention_unused_config
        return if @flags["config"] || Array(@flags["path"]).any?

        file = Plan::Experiment::FILES.find { |candidate| File.file?(candidate) }
        @progress.say("#{file} is not used; add --config #{file}") if file
      end

      #: (Array[String]) -> void
      def mention_skipped(writes)
        return if writes.empty?

        actions = Figures.count(writes.size, "action")
        @progress.say("Skipping #{actions} with `writes: true`; add --writes to change the data")
      end

      #: (Plan::Site) -> void
      def confirm(site)
        risk = "#{site.hostname} is not this machine's loopback, and load can bring a server down."
        unless $stdin.tty?
          raise InputError.new(risk, code: :not_confirmed,
            remedy: "If it is yours to test, pass --yes.")
        end

        $stderr.print("#{risk} Is it yours to test? [y/N] ")
        unless $stdin.gets.to_s.strip.match?(/\Ay(es)?\z/i)
          raise InputError.new("Nothing was sent.", code: :not_confirmed)
        end
      end
    end
  end
end
