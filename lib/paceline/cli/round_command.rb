# frozen_string_literal: true

require "json"

module Paceline
  module CLI
    # `paceline round`: what a node runs for `--on nomad`.
    # It is the user's command, as a shard of one round.
    class RoundCommand < Command
      # @rbs @assignment: Fleet::Assignment
      # @rbs @code: String
      # @rbs @out: String

      #: () -> Symbol
      def self.group = :setup

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "round ORDER", "Measure one round for --on nomad", hide: true
      end

      # An experiment that fails is a result. If Nomad retried it, only lucky rounds would count.
      #
      #: () -> void
      def run
        read_assignment
        check_version
        print_json({"run" => @out}) if json?
        commits = @assignment.commits
        Fleet::Checkout.new(@code, commits).make if commits
        measure(@assignment.invocation.with_secrets)
      rescue Error => error
        raise if error.is_a?(InputError) || !File.exist?(File.join(@out, "run.json"))
      end

      private

      #: () -> void
      def read_assignment
        @assignment = Fleet::Assignment.decode(argument.to_s)
        @code = File.join(ENV.fetch("NOMAD_TASK_DIR"), File.basename(Fleet::Job::CODE))
        @out = File.join(File.dirname(ENV.fetch("NOMAD_ALLOC_DIR")), Fleet::Job::RUN)
      rescue JSON::ParserError, ArgumentError, KeyError
        raise InputError.new("`paceline round` is for the jobs of --on nomad.", code: :bad_usage,
          remedy: "Use `paceline compare --on nomad`.")
      end

      #: () -> void
      def check_version
        return if @assignment.version == VERSION

        raise InputError.new("This node has Paceline #{VERSION}, " \
          "and the run was started with #{@assignment.version}.", code: :version_mismatch,
          remedy: "Install the same on both.")
      end

      #: (Run::Invocation) -> void
      def measure(typed)
        index = @assignment.index.to_s
        own = {"shard" => "#{index}/#{index}", "rounds" => index, "out" => @out, "node" => true,
               "without" => @assignment.without, "variant_names" => @assignment.variant_names}
        given = typed.flags.merge(own)
        dir = File.absolute_path(typed.dir, @code)
        Dir.chdir(File.directory?(dir) ? dir : ".") do
          next Main.perform(typed.name, typed.argument, given, output) unless given["ceiling_mb"]

          TuneRound.new(typed.argument, given, typed.with(own), output).run
        end
      end
    end
  end
end
