# frozen_string_literal: true

require "json"

module Paceline
  module CLI
    # `paceline round`: what a node runs for `--on nomad`.
    # It is the user's command, as a shard of one round.
    class RoundCommand < Command
      # @rbs @order: Hash[String, untyped]
      # @rbs @code: String
      # @rbs @out: String

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "round ORDER", "Measure one round for --on nomad",
          hide: true # steep:ignore UnexpectedKeywordArgument
      end

      # An experiment that fails is a result. If Nomad retried it, only lucky rounds would count.
      #
      #: () -> void
      def run
        read_order
        check_version
        commits = @order["commits"]
        Fleet::Checkout.new(@code, commits).make if commits
        measure(Run::Invocation.from(@order.fetch("invocation")).with_secrets)
      rescue Error => error
        raise if error.is_a?(InputError) || !File.exist?(File.join(@out, "run.json"))
      end

      private

      #: () -> void
      def read_order
        @order = JSON.parse(Utf8.from(argument.to_s.unpack1("m0").to_s))
        @code = File.join(ENV.fetch("NOMAD_TASK_DIR"), File.basename(Fleet::Job::CODE))
        @out = File.join(File.dirname(ENV.fetch("NOMAD_ALLOC_DIR")), Fleet::Job::RUN)
      rescue JSON::ParserError, ArgumentError, KeyError
        raise InputError, "`paceline round` is for the jobs of --on nomad. " \
          "Use `paceline compare --on nomad`."
      end

      #: () -> void
      def check_version
        return if @order["paceline"] == VERSION

        raise InputError, "This node has Paceline #{VERSION}, " \
          "and the run was started with #{@order["paceline"]}. Install the same on both."
      end

      #: (Run::Invocation) -> void
      def measure(typed)
        index = @order.fetch("index").to_s
        own = {"shard" => "#{index}/#{index}", "rounds" => index, "without" => @order["without"],
               "out" => @out, "node" => true}
        given = typed.flags.merge(own)
        dir = File.absolute_path(typed.dir, @code)
        Dir.chdir(File.directory?(dir) ? dir : ".") do
          next Main.perform(typed.name, typed.argument, given) unless given["ceiling_mb"]

          TuneRound.new(typed.argument, given, typed.with(own)).run
        end
      end
    end
  end
end
