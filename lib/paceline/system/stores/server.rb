# frozen_string_literal: true

require "securerandom"

module Paceline
  module Stores
    # A user's database server, and the place where the copies of its databases go. That is
    # a server of the run's own if possible, or else the user's server, behind a relay.
    # This class decides what may be created and dropped. Its subclasses hold the SQL.
    #
    # A copy has Paceline's prefix and a mark that repeats its name. So if a user copies
    # it, the new database has no valid mark. The name holds the token of a session that
    # lasts as long as the run. A copy whose session is gone was left by a crash.
    class Server
      COPY = /\Apaceline_(\h{12})_\w+\z/
      KEPT = /\Apaceline_kept_\h{12}_\h{12}\z/
      MARK = "Made by Paceline as "
      RAILS_TABLES = %w[schema_migrations ar_internal_metadata].freeze #: Array[String]

      # Nil if the server's processes cannot be seen.
      attr_reader :meter #: CpuMeter?

      # @rbs @config: Config
      # @rbs @env: Hash[String, String]
      # @rbs @workspace: Sandbox::Workspace
      # @rbs @force_relay: bool
      # @rbs @token: String
      # @rbs @created: Array[String]
      # @rbs @slots: Hash[String, Integer]
      # @rbs @reserved: Hash[String, Integer]
      # @rbs @free: Integer?
      # @rbs @addresses: Array[String]?
      # @rbs @original: Client?
      # @rbs @own: OwnServer?
      # @rbs @session: IO?
      # @rbs @relay: Relay?
      # @rbs @relay_reason: String
      # @rbs @relay_delay: Float?

      # It does not connect yet.
      #
      #: (Config, Hash[String, String], Sandbox::Workspace, ?force_relay: bool) -> void
      def initialize(config, env, workspace, force_relay: false)
        @config = config
        @env = env
        @workspace = workspace
        @force_relay = force_relay
        @token = SecureRandom.hex(6)
        @created = []
        @slots = {}
        @reserved = {}
      end

      # Subclasses define these. `hosts` are all that a connection might go to.
      #
      # @rbs!
      #   def hosts: () -> Array[String]
      #   def port: () -> String
      #   def bytes: (Config) -> Integer
      #   def duplicate: (Config, String, String) -> void

      # Where the user's server says that it listens.
      #
      #: () -> Array[String]
      def addresses = @addresses ||= Addresses.of(@config.with(reported_address), @env)

      #: (Config) -> String?
      def source(config) = config.database

      #: (Config) -> bool
      def filled?(config) = exist?(config) && (tables(config.database.to_s) - RAILS_TABLES).any?

      # What is wrong with a database that the user has named, if anything.
      #
      #: (Config) -> String?
      def problem(config)
        return if exist?(config)

        "names `#{config.database}`, and there is no such database in #{self}. Check the name."
      end

      # Where the copies are stored, if that is on this machine and the server tells.
      #
      #: () -> String?
      def folder = @own&.dir || (data_folder if local?)

      # Starts the run's own server, or else the relay.
      #
      #: () -> void
      def open
        return if open?

        start_own || start_relay
        pid = @own&.pid || (find_process if local?)
        @meter = CpuMeter.new(pid) if pid && Host::ProcFs.stat(pid)
      end

      #: () -> bool
      def open? = !(@own || @relay).nil?

      # The socket at which the app reaches the copies.
      #
      #: () -> String?
      def socket = (@own || @relay)&.socket

      # How the run's own server or the relay has failed, or what the relay has refused.
      #
      #: () -> String?
      def failure = (@own || @relay)&.failure

      # Warnings for the result, each a code and a message.
      #
      #: () -> Array[[String, String]]
      def notes = [relay_note, cpu_note].compact

      # The name of a box's copy.
      #
      #: (Sandbox::Box, String) -> String
      def place(box, slot)
        number = @slots[slot] ||= @slots.size
        "#{prefix}#{File.basename(box.dir).gsub(/\W/, "_")}_#{number}"
      end

      #: (Config, String) -> void
      def create(config, place) = replace(place) { create_database(place, config.database) }

      #: (Config, String) -> void
      def import(config, place)
        create(config, place)
        copy(config.database.to_s, place)
      rescue Error => error
        message = "Could not copy the #{config}. #{error.message}"
        if @own
          message += "\nIf it needs something that only its own server has, " \
            "set `database_server: original`."
        end
        raise error.exception(message)
      end

      # Called once a template's data is complete.
      #
      #: (String, bool) -> void
      def seal(place, read_only)
        return if @own

        @relay_delay ||= Relay.delay(original, relay_client, clock_query, place)
      end

      # The connections that this account could open when it was first asked.
      #
      #: () -> Integer
      def free = @free ||= free_connections

      # Notes how many connections a variant may open. Fails if all variants need too many.
      #
      #: (String, Integer) -> void
      def reserve(variant, connections)
        @reserved[variant] = connections
        needed = @reserved.values.sum
        return if needed <= free

        raise Error.new("The variants need at least #{needed} connections " \
          "(workers × threads × databases, for each), and #{self} has #{free} free.",
          code: :database_failed,
          remedy: "Raise its max_connections, or use fewer workers, threads or variants.")
      end

      #: (String) -> void
      def release(variant) = @reserved.delete(variant)

      # Drops a copy before the run ends.
      #
      #: (String) -> void
      def remove(place)
        discard(place) if @created.delete(place)
      end

      # What the probe needs to know about a copy.
      #
      #: (Config, String) -> Engines::plan
      def plan(config, place)
        {"settings" => app_connection.merge("adapter" => config.adapter, "database" => place)}
      end

      #: () -> String
      def to_s
        "#{title} at #{hosts.first || "its default socket"}#{", port #{port}" if @config["port"]}"
      end

      private

      #: () -> bool
      def local? = hosts.all?(Engines::LOCAL)

      #: () -> String
      def session_name = "paceline_#{@token}"

      #: () -> String
      def prefix = "#{session_name}_"

      # The client for the user's server.
      #
      #: () -> Client
      def original = @original ||= original_client

      # The client for the server that the copies are on.
      #
      #: () -> Client
      def client = @own&.client || original

      #: () -> Hash[String, String]
      def app_connection = @own&.connection || relay_config.connection

      #: () -> [String, String]?
      def relay_note
        delay = @relay_delay
        return unless delay

        message = "The copies are on the original's server (#{self}), as #{@relay_reason}. " \
          "The app reached them through a relay, " \
          "which adds about #{Figures.number(delay * 1000)} ms to each query."
        ["database_relay", message]
      end

      #: () -> [String, String]?
      def cpu_note
        return if meter

        message = "The CPU time of #{self} is not counted, as its processes cannot be seen " \
          "from here. Work that moves into the database looks like a saving of CPU, " \
          "so judge by time too."
        ["database_cpu_missing", message]
      end

      #: () -> OwnServer?
      def start_own
        raise OwnServer::Unavailable, "`database_server: original` asks for that" if @force_relay
        raise OwnServer::Unavailable, "it is on another host" unless local?

        own = new_own_server
        own.start
        @workspace.at_close { close_own(own) }
        @own = own
      rescue OwnServer::Unavailable => error
        @relay_reason = error.message
        nil
      end

      #: () -> void
      def start_relay
        @session = open_session(session_name)
        @workspace.at_close { close_relay }
        drop_abandoned_copies
        @relay = Relay.new(@workspace, @env, socket_name, relay_settings.merge("prefix" => prefix))
      end

      # A run opens its session before it makes a copy. So the copies are listed first,
      # and the sessions are checked afterwards.
      #
      #: () -> void
      def drop_abandoned_copies
        marked.grep(COPY).group_by { |name| name[COPY, 1].to_s }.each do |token, names|
          names.each { |name| discard(name) } unless session_open?("paceline_#{token}")
        end
      end

      #: (Config) -> bool
      def exist?(config)
        databases.include?(config.database.to_s)
      rescue Error => error
        raise error.with("Cannot read the #{config} in #{self}. #{error.message}\n",
          remedy: "Check that the server runs and lets this user in, " \
            "or name other data with `database:` in paceline.yml.")
      end

      # The block creates the database. An earlier copy of that name is dropped first.
      #
      #: (String) { () -> void } -> void
      def replace(name)
        open
        @created.include?(name) ? drop(name) : @created << name
        yield
      rescue Error => error
        raise error.with(cannot_create(error.message), remedy: nil)
      end

      # `reason` is what the client program said.
      #
      #: (String) -> String
      def cannot_create(reason)
        if @own
          return "Cannot create a database in the run's own #{title} server. #{reason} #{failure}"
        end

        message = "Cannot create a database in #{self}. #{reason}"
        return message unless reason.match?(/denied/i)

        "#{message}\nThe copies have to be there, as #{@relay_reason}. " \
          "Let the user make them: #{grant}"
      end

      #: () -> void
      def close_relay
        @meter&.close
        @relay&.stop
        @created.each { |name| discard(name) }
      ensure
        @session&.close
      end

      #: (OwnServer) -> void
      def close_own(own)
        @meter&.close
        own.stop
      end

      # A copy that cannot be dropped now is no reason to lose a result.
      #
      #: (String) -> void
      def discard(name)
        drop(name)
      rescue Error
        $stderr.print "Could not drop the copy #{name} in #{self}. " \
          "Check that the server still runs; the next run will try again.\n"
      end

      #: (String) -> void
      def drop(name)
        ours = name.match?(COPY) || name.match?(KEPT)
        raise ArgumentError, "#{name} is not Paceline's" unless ours

        drop_database(name)
      end

      # Subclasses define these too. `marked` lists the databases that have a valid mark.
      #
      # @rbs!
      #   private def title: () -> String
      #   private def original_client: () -> Client
      #   private def reported_address: () -> Hash[String, String]
      #   private def new_own_server: () -> OwnServer
      #   private def socket_name: () -> String
      #   private def relay_settings: () -> Relay::settings
      #   private def relay_config: () -> Config
      #   private def relay_client: () -> Client
      #   private def clock_query: () -> String
      #   private def find_process: () -> Integer?
      #   private def grant: () -> String
      #   private def databases: () -> Array[String]
      #   private def marked: () -> Array[String]
      #   private def tables: (String) -> Array[String]
      #   private def data_folder: () -> String?
      #   private def free_connections: () -> Integer
      #   private def open_session: (String) -> IO
      #   private def session_open?: (String) -> bool
      #   private def create_database: (String, String?) -> void
      #   private def drop_database: (String) -> void
      #   private def copy: (String, String) -> void
    end
  end
end
