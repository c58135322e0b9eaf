# frozen_string_literal: true

require "json"
require "rbconfig"

module Paceline
  module Stores
    # The app's only way to reach copies that are on the user's server. It is a process that
    # listens on a socket, and refuses whatever is meant for another database.
    class Relay
      # What goes to RelayProcess, as JSON.
      #
      # @rbs!
      #   type settings = Hash[String, untyped]

      VARIABLES = %w[SSL_CERT_FILE SSL_CERT_DIR LD_LIBRARY_PATH].freeze #: Array[String]

      attr_reader :socket #: String

      # @rbs @child: Sandbox::Child
      # @rbs @refusals: String

      class << self
        # The seconds that the relay adds to a query. `clock_query` reads the server's clock.
        #
        #: (Client, Client, String, String) -> Float
        def delay(direct, relayed, clock_query, database)
          estimate = query_seconds(direct, clock_query, database, 20)
          count = (0.1 / [estimate, 1e-4].max).ceil.clamp(10, 1000)
          with_relay = query_seconds(relayed, clock_query, database, count)
          without_relay = query_seconds(direct, clock_query, database, count)
          [with_relay - without_relay, 1e-6].max
        end

        private

        # The median gap between two readings of the clock.
        #
        #: (Client, String, String, Integer) -> Float
        def query_seconds(client, clock_query, database, count)
          times = client.run("#{clock_query}\n" * count, database).map(&:to_r)
          gaps = times.each_cons(2).map { |pair| pair.fetch(1) - pair.fetch(0) }
          gaps.sort.fetch(gaps.size / 2).to_f
        end
      end

      # Starts the relay, and waits until it listens.
      #
      #: (Sandbox::Workspace, Hash[String, String], String, settings) -> void
      def initialize(workspace, env, socket_name, settings)
        dir = workspace.folder_for(Process.euid)
        @socket = File.join(workspace.short_path(dir), socket_name)
        @refusals = File.join(dir, "refusals")
        file = File.join(dir, "settings.json")
        File.write(file, JSON.generate(settings.merge("socket" => socket, "refusals" => @refusals)))
        env = env.slice(*VARIABLES)
        @child = workspace.spawn(command(file), env: env, dir: dir, log: "#{dir}/log")
        return if Startup.wait(@child) { File.socket?(socket) }

        raise Error.new("The relay to the database server did not start. #{@child.log.account}",
          code: :database_failed)
      end

      # A refusal is a failure too. The app might hide the error, and be measured without its data.
      #
      #: () -> String?
      def failure
        return TextFile.peek(@refusals).lines(chomp: true).first unless @child.status

        "The relay to the database server #{@child.ending}. #{@child.log.account}"
      end

      #: () -> void
      def stop = @child.stop("KILL")

      private

      #: (String) -> Array[String]
      def command(settings_file)
        script = "Paceline::Stores::RelayProcess.new(*ARGV).serve"
        [RbConfig.ruby, "-r#{__dir__}/relay_process.rb", "-e", script, settings_file]
      end
    end
  end
end
