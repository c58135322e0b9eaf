# frozen_string_literal: true

require "securerandom"

module Paceline
  module Subjects
    # The snippets, jobs and tests of a scenario, for one boot of a variant.
    class Calls
      # Without it, the probe answers no request. Nil if the scenario has no calls.
      attr_reader :key #: String?

      # @rbs @plan: Plan::Experiment
      # @rbs @variant: Plan::Variant
      # @rbs @calls: Array[Scenario::Call]

      #: (Plan::Experiment, Plan::Variant) -> void
      def initialize(plan, variant)
        @plan = plan
        @variant = variant
        @calls = plan.scenario.calls
        @key = SecureRandom.hex(32).tap { |key| plan.secrets.add(key) } if @calls.any?
      end

      # Settings for the probe.
      #
      #: () -> Sandbox::Channel::message
      def probe = key ? {"calls" => @calls.map { |call| definition(call) }, "call_key" => key} : {}

      # Fails if a worker could not load one of them, such as a job that the app does not have.
      #
      #: (AppServer) -> void
      def confirm(server)
        return unless key

        problem = server.ask_all("calls").flat_map { |answer| answer.fetch("problems") }.first
        return unless problem

        call = @calls.fetch(problem.fetch("index"))
        cause = problem["cause"].chomp(".")
        message = "In #{@variant.name}, Paceline cannot run #{call.label}: #{cause}."
        raise Error.new(message, code: :code_failed, remedy: remedy(call, problem["choices"]))
      end

      private

      #: (Scenario::Call) -> Hash[String, untyped]
      def definition(call) = call.definition(@variant.command)

      #: (Scenario::Call, Array[String]?) -> String?
      def remedy(call, jobs)
        return unless jobs
        return "Name the class of an Active Job or Sidekiq job; app/jobs has none." if jobs.empty?

        Spelling.hint(definition(call).fetch("name"), jobs)
      end
    end
  end
end
