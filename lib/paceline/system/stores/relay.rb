# frozen_string_literal: true

require "json"
require "rbconfig"

module Paceline
  module Stores
    # The app's only way to copies that are on the original's server: a process that
    # listens on a socket, and lets nothing through that is meant for another database.
    class Relay
      START_TIMEOUT = 120.0

      attr_reader :dir #: String
      attr_reader :socket #: String

      # @rbs @child: Sandbox::Child
      # @rbs @refusals: String

      # Starts it. `name` is that of its socket, and `settings` are those of RelayProcess.
      #
      #: (Sandbox::Workspace, Hash[String, String], String, Hash[String, untyped]) -> void
      def initialize(workspace, env, name, settings)
        @dir = workspace.folder_for(Process.euid)
        @socket = File.join(workspace.short_path(dir), name)
        @refusals = File.join(dir, "refusals")
        File.write("#{dir}/settings.json", JSON.generate(settings.merge("socket" => socket, "refusals" => @refusals)))
        command = [RbConfig.ruby, "-r#{__dir__}/relay_process.rb", "-e", "Paceline::Stores::RelayProcess.new(*ARGV).serve"]
        @child = workspace.spawn([*command, "#{dir}/settings.json"],
          env: env.slice("SSL_CERT_FILE", "SSL_CERT_DIR", "LD_LIBRARY_PATH"), dir: dir, log: "#{dir}/log")
        await
      end

      # An app that is cut off from its data is not the app any more, and a cache may hide the error.
      #
      #: () -> String?
      def trouble
        return "The relay to the database server #{@child.ending}. #{@child.log.account}" if @child.status

        TextFile.peek(@refusals).lines(chomp: true).first
      end

      #: () -> void
      def stop = @child.stop("KILL")

      # The seconds that it adds to a query. Each runner asks a number of times for the server's clock.
      #
      #: (^(Integer) -> Array[String], ^(Integer) -> Array[String]) -> Float
      def delay(direct, relayed)
        count = (0.1 / [query_seconds(direct, 20), 1e-4].max).ceil.clamp(10, 1000)
        [query_seconds(relayed, count) - query_seconds(direct, count), 1e-6].max
      end

      private

      #: () -> void
      def await
        deadline = Clock.now + START_TIMEOUT
        until File.socket?(socket)
          raise Error, "The relay to the database server did not start. #{@child.log.account}" if @child.status || Clock.now > deadline

          sleep 0.01
        end
      end

      # The median gap between two readings of the clock.
      #
      #: (^(Integer) -> Array[String], Integer) -> Float
      def query_seconds(runner, count)
        gaps = runner.call(count).map(&:to_r).each_cons(2).map { |pair| pair.fetch(1) - pair.fetch(0) }
        gaps.sort.fetch(gaps.size / 2).to_f
      end
    end
  end
end
