# frozen_string_literal: true

module Paceline
  module Subjects
    # Makes the subjects of a plan, and holds what they share.
    class Workshop
      attr_reader :plan #: Plan::Experiment
      attr_reader :workspace #: Sandbox::Workspace
      attr_reader :progress #: Experiment::Progress

      # Warnings from making the variants ready, each as a code and a message.
      attr_reader :notes #: Array[[String, String]]

      # @rbs @exports: Sandbox::Exports
      # @rbs @folders: Hash[String, Integer]

      #: (Plan::Experiment) -> singleton(Workshop)
      def self.for(plan) = plan.app? ? AppWorkshop : CommandWorkshop

      # Raises if this system cannot measure the deciding metric.
      # Every system reports a command's CPU time and memory when it exits.
      #
      #: (Plan::Experiment) -> void
      def self.check(plan)
        return if plan.is_a?(Plan::Commands) && !plan.workers?

        Host::ProcFs.check_metric(plan.settings.metric)
      end

      # `run_dir` is left out when an app is copied.
      #
      #: (Plan::Experiment, Sandbox::Workspace, Experiment::Progress, ?run_dir: String?) -> void
      def initialize(plan, workspace, progress, run_dir: nil)
        @plan = plan
        @workspace = workspace
        @progress = progress
        @exports = Sandbox::Exports.new(workspace)
        @folders = Hash.new(0)
        @notes = []
      end

      # One for each variant that is possible. The first is the baseline.
      #
      #: () -> Array[Experiment::Subject]
      def subjects = raise(NotImplementedError)

      # Makes the subjects ready to start.
      #
      #: () -> void
      def prepare = subjects.each(&:prepare)

      # Makes one more subject, for a search that does not know all its variants at the start.
      #
      #: (Plan::Variant, ?Sandbox::Launch) -> Experiment::Subject
      def subject(variant, launch = launch(variant.knobs)) = raise(NotImplementedError)

      # Frees the disk space of a commit's subject. It cannot be started again.
      #
      #: (Experiment::Subject) -> void
      def discard(subject) = raise(NotImplementedError)

      private

      #: (Array[Knobs::Knob]) -> Sandbox::Launch
      def launch(knobs) = raise(NotImplementedError)

      # Leaves out the variants that cannot exist, such as threads in a server without any,
      # as long as something is left to compare.
      #
      #: () -> Hash[Plan::Variant, Sandbox::Launch]
      def possible_launches
        launches = plan.variants.to_h do |variant|
          [variant, Error.blame(variant.name, "prepare") { launch(variant.knobs) }]
        end
        reasons = [] #: Array[String]
        possible = launches.reject do |variant, launch|
          reason = variant.knobs.filter_map { |knob| knob.conflict(launch) }.first
          reasons << "#{variant.name} is left out: #{reason}" if reason
        end
        if possible.size < [launches.size, 2].min
          raise InputError.new("Too few variants are possible. #{reasons.join(" ")}",
            code: :bad_usage)
        end

        reasons.each do |reason|
          progress.say(reason)
          @notes << ["left_out", reason]
        end
        possible
      end

      # The path for a new folder in the workspace. All such paths have the same length,
      # because paths end up in a process's memory and could change its speed.
      #
      #: (String) -> String
      def new_folder(letter)
        number = @folders[letter] += 1
        File.join(workspace.dir, format("%s%04d", letter, number))
      end
    end
  end
end
