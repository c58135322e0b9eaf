# frozen_string_literal: true

require "tmpdir"

module Paceline
  module Fix
    # A run that finds patches for an app, proves them on copies, and hands over those that hold.
    class Fixing
      # With the app as it is, so many variants can still share a core.
      MOST_PATCHES = 7
      TOO_MANY = "Only #{MOST_PATCHES} patches are tried at once. Apply those, and run this again."
      SECRET = "The patch would quote a line that may hold a secret."
      NO_FILE = "No file of the app can set it. `paceline report` on that run shows how to."

      # @rbs @plan: Plan::Experiment
      # @rbs @patches: Array[String]
      # @rbs @tuned: Hash[String, String]
      # @rbs @apply: bool
      # @rbs @deadline: Float
      # @rbs @silences: Audit::Silences

      # With `patches`, only those files are tried. `tuned` has knobs that `tune` recommends.
      # The budget counts from now.
      #
      #: (Plan::Experiment, ?patches: Array[String], ?tuned: Hash[String, String], ?apply: bool)
      #    -> void
      def initialize(plan, patches: [], tuned: {}, apply: false)
        @plan = plan
        @patches = patches.map { |path| File.expand_path(path) }
        @tuned = tuned
        @apply = apply
        @deadline = Clock.now + plan.settings.budget
        @silences = Audit::Silences.read(plan.keys["audit"])
        check
      end

      #: (Session) -> void
      def run(session)
        dir = session.apps.fetch(0).launch.dir
        files = PatchFiles.new(@plan, dir, Dir.mktmpdir("patches", session.workspace.dir))
        given = @patches.map { |path| files.given(path) }
        session.begin_experiment("fix")
        log = Log.new(session.writer)
        copies = Copies.new(session)
        session.prepare
        log.candidates.concat(given.empty? ? files.written(propose(session, dir, log)) : given)
        log.save
        return if log.candidates.empty?

        confirmed = Proof.new(session, copies, files, log, @deadline).run(log.candidates)
        return unless confirmed && @apply

        files.apply(confirmed.patch, @plan.app.dir)
        log.applied
      end

      private

      #: () -> void
      def check
        Subjects::Workshop.check(@plan)
        if @patches.any? && @tuned.any?
          raise InputError.new("--patch tries only the patches that it names.", code: :bad_usage,
            flag: "--tuned", remedy: "Give --tuned in a run of its own.")
        end
        return if @patches.size <= MOST_PATCHES

        raise InputError.new("That is #{@patches.size} patches, and the limit is #{MOST_PATCHES}.",
          code: :too_large, flag: "--patch")
      end

      #: (Session, String, Log) -> Array[Proposal]
      def propose(session, dir, log)
        session.progress.step("Auditing")
        auditor = Auditor.new(session.apps.fetch(0), @plan.scenario, @plan.secrets)
        findings = auditor.run(session, @silences)
        checkout = Checkout.new(dir)
        settings = Settings.new(checkout, @plan.app.rails_env, auditor.facts.fetch("ruby"))
        proposals = Proposals.new(checkout, auditor, findings, settings)
        all = (tuned(settings, log) + proposals.to_a).uniq(&:title)
        secret, open = all.partition(&:quotes_secret?)
        secret.each { |proposal| leave_out(proposal, SECRET, log) }
        open.drop(MOST_PATCHES).each { |proposal| leave_out(proposal, TOO_MANY, log) }
        proposals.unsafe.each do |finding, reason|
          log.advise(finding.code, (finding.place if finding.file), finding.message, reason)
        end
        open.first(MOST_PATCHES)
      end

      #: (Proposal, String, Log) -> void
      def leave_out(proposal, reason, log)
        finding = proposal.findings.first
        log.advise(finding&.code || "tune", finding&.place, "#{proposal.title}.", reason)
      end

      #: (Settings, Log) -> Array[Proposal]
      def tuned(settings, log)
        proposals, rest = settings.tuned(@tuned)
        rest.each { |knob, value| log.advise("tune", nil, "Set #{knob}=#{value}.", NO_FILE) }
        proposals
      end
    end
  end
end
