# frozen_string_literal: true

require "securerandom"

module Paceline
  module Stores
    # A database server that holds originals, and the home of their copies: a server of the
    # run's own where one can stand in, or else this one, behind a relay. This class holds
    # the rules of ownership, and its subclasses hold the SQL.
    #
    # A copy has Paceline's prefix and a mark that repeats its name, so a user's copy
    # of one has no valid mark. The token in the name is that of a session which
    # lasts as long as the run. Copies whose session is gone are left from a crash.
    class Server
      COPY = /\Apaceline_(\h{12})_\w+\z/
      KEPT = /\Apaceline_kept_\h{12}_\h{12}\z/
      MARK = "Made by Paceline as "
      RAILS_TABLES = %w[schema_migrations ar_internal_metadata].freeze #: Array[String]

      # Nil where the server's processes cannot be seen.
      attr_reader :meter #: Meter?

      # @rbs @config: Config
      # @rbs @env: Hash[String, String]
      # @rbs @workspace: Sandbox::Workspace
      # @rbs @token: String
      # @rbs @session: IO?
      # @rbs @made: Array[String]
      # @rbs @slots: Hash[String, Integer]
      # @rbs @reserved: Hash[String, Integer]
      # @rbs @free: Integer?
      # @rbs @stay: bool
      # @rbs @own: OwnServer?
      # @rbs @relay: Relay?
      # @rbs @why_relay: String
      # @rbs @delay: Float?
      # @rbs @addresses: Array[String]?

      # It does not connect yet. With `stay`, the copies get no server of their own.
      #
      #: (Config, Hash[String, String], Sandbox::Workspace, ?stay: bool) -> void
      def initialize(config, env, workspace, stay: false)
        @stay = stay
        @config = config
        @env = env
        @workspace = workspace
        @token = SecureRandom.hex(6)
        @made = []
        @slots = {}
        @reserved = {}
      end

      # Every host that a connection might go to.
      #
      #: () -> Array[String]
      def hosts = raise(NotImplementedError)

      #: () -> String
      def port = raise(NotImplementedError)

      # Where the original's server listens, by its own account. It is asked once.
      #
      #: () -> Array[String]
      def addresses = @addresses ||= Addresses.of(@config.with(reported_address), @env)

      #: (Config) -> String?
      def source(config) = config.database

      #: (Config) -> bool
      def filled?(config) = exist?(config) && (tables(source(config).to_s) - RAILS_TABLES).any?

      # Why a database that the user has named is none.
      #
      #: (Config) -> String?
      def absence(config)
        "names `#{source(config)}`, and there is no such database in #{self}. Check the name." unless exist?(config)
      end

      #: (Config) -> Integer
      def bytes(config) = raise(NotImplementedError)

      # Where the copies are kept, if that is on this machine and the server tells.
      #
      #: () -> String?
      def folder = @own&.dir || (data_folder if local?)

      # Gives the copies their home.
      #
      #: () -> void
      def open
        return if open?

        start_own || start_relay
        pid = @own&.pid || (find_process if local?)
        @meter = Meter.new(pid) if pid && File.exist?("/proc/#{pid}/task")
      end

      #: () -> bool
      def open? = !(@own || @relay).nil?

      # The socket at which the app reaches the copies.
      #
      #: () -> String?
      def socket = (@own || @relay)&.socket

      # How the copies' server or the relay has failed, or what the relay has refused.
      #
      #: () -> String?
      def trouble = (@own || @relay)&.trouble

      # Warnings for the result, each a code and a message.
      #
      #: () -> Array[[String, String]]
      def notes
        delay = @delay or return []
        [["database_relay", "The copies are on the original's server (#{self}), as #{@why_relay}. " \
          "The app reached them through a relay, which adds about #{Figures.number(delay * 1000)} ms to each query."]]
      end

      #: (Sandbox::Box, String) -> String
      def place(box, slot) = "#{prefix}#{File.basename(box.dir).gsub(/\W/, "_")}_#{@slots[slot] ||= @slots.size}"

      #: (Config, String) -> void
      def create(config, place) = make(place) { create_database(place, source(config)) }

      #: (Config, String) -> void
      def import(config, place)
        create(config, place)
        copy(source(config).to_s, place)
      rescue Error => error
        remedy = "\nIf it needs something that only its own server has, set `database_server: original`." if @own
        raise error.exception("Could not copy the #{config}. #{error.message}#{remedy}")
      end

      #: (Config, String, String) -> void
      def duplicate(config, from, to) = raise(NotImplementedError)

      # Called once a template's data is complete.
      #
      #: (String, bool) -> void
      def seal(place, read_only)
        relay = @relay or return
        @delay ||= relay.delay(->(count) { clock(@config, place, count) }, ->(count) { clock(relayed, place, count) })
      end

      # The connections that this account could open when it was first asked.
      #
      #: () -> Integer
      def free = (@free ||= free_connections)

      # Notes how many connections a variant may open, and fails if all together are too many.
      #
      #: (String, Integer) -> void
      def reserve(variant, connections)
        @reserved[variant] = connections
        return if @reserved.values.sum <= free

        raise Error, "The variants need at least #{@reserved.values.sum} connections " \
          "(workers × threads × databases, for each), and #{self} has #{free} free. " \
          "Raise its max_connections, or use fewer workers, threads or variants."
      end

      #: (String) -> void
      def release(variant) = @reserved.delete(variant)

      # Drops a copy before the run ends.
      #
      #: (String) -> void
      def remove(place)
        discard(place) if @made.delete(place)
      end

      # What the probe needs to know of a copy.
      #
      #: (Config, String) -> Hash[String, untyped]
      def plan(config, place) = {"settings" => connection.merge("adapter" => config.adapter, "database" => place)}

      #: () -> String
      def to_s = "#{title} at #{hosts.first || "its default socket"}#{", port #{port}" if @config["port"]}"

      private

      #: () -> bool
      def local? = hosts.all?(Engines::LOCAL)

      #: () -> String
      def prefix = "paceline_#{@token}_"

      # How the app connects.
      #
      #: () -> Hash[String, untyped]
      def connection = @own&.connection || relayed.connection

      #: () -> OwnServer?
      def start_own
        raise OwnServer::Unfit, "`database_server: original` asks for that" if @stay
        raise OwnServer::Unfit, "it is on another host" unless local?

        own = own_server.tap(&:start)
        @workspace.at_close { close_own(own) }
        @own = own
      rescue OwnServer::Unfit => error
        @why_relay = error.message
        nil
      end

      # Drops what crashed runs have left. A run has its session before it has a copy, so the copies are listed first.
      #
      #: () -> void
      def start_relay
        @session = hold("paceline_#{@token}")
        @workspace.at_close { close }
        marked.grep(COPY).group_by { |name| name[COPY, 1].to_s }.each do |token, names|
          names.each { |name| discard(name) } unless held?("paceline_#{token}")
        end
        @relay = Relay.new(@workspace, @env, socket_name, relay_settings.merge("prefix" => prefix))
      end

      #: (Config) -> bool
      def exist?(config)
        databases.include?(source(config).to_s)
      rescue Error => error
        raise Error, "Cannot read the #{config} in #{self}. #{error.message}\n" \
          "Check that the server runs and lets this user in, or name other data with `database:` in paceline.yml."
      end

      # The block creates the database, in place of an earlier copy.
      #
      #: (String) { () -> void } -> void
      def make(name)
        open
        @made.include?(name) ? drop(name) : @made << name
        yield
      rescue Error => error
        raise Error, "Cannot create a database in the run's own #{title} server. #{error.message} #{trouble}" if @own

        remedy = "\nThe copies have to be there, as #{@why_relay}. Let the user make them: #{grant}" if error.message.match?(/denied/i)
        raise Error, "Cannot create a database in #{self}. #{error.message}#{remedy}"
      end

      #: () -> void
      def close
        @meter&.close
        @relay&.stop
        @made.each { |name| discard(name) }
      ensure
        @session&.close
      end

      #: (OwnServer) -> void
      def close_own(own)
        @meter&.close
        own.stop
      end

      # What cannot be dropped now is no reason to lose a result.
      #
      #: (String) -> void
      def discard(name)
        drop(name)
      rescue Error
        $stderr.print "Could not drop the copy #{name} in #{self}. Check that the server still runs; the next run will try again.\n"
      end

      #: (String) -> void
      def drop(name)
        raise ArgumentError, "#{name} is not Paceline's" unless name.match?(COPY) || name.match?(KEPT)

        drop_database(name)
      end

      # Each engine answers these.
      #
      # @rbs!
      #   def title: () -> String
      #   def reported_address: () -> Hash[String, String]
      #   def own_server: () -> OwnServer
      #   def socket_name: () -> String
      #   def relay_settings: () -> Hash[String, untyped]
      #   def relayed: () -> Config
      #   def clock: (Config, String, Integer) -> Array[String]
      #   def find_process: () -> Integer?
      #   def grant: () -> String
      #   def databases: () -> Array[String]
      #   def marked: () -> Array[String]
      #   def tables: (String) -> Array[String]
      #   def data_folder: () -> String?
      #   def free_connections: () -> Integer
      #   def hold: (String) -> IO
      #   def held?: (String) -> bool
      #   def create_database: (String, String?) -> void
      #   def drop_database: (String) -> void
      #   def copy: (String, String) -> void
    end
  end
end
