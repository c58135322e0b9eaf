# frozen_string_literal: true

require "socket"

module Paceline
  module Stores
    # One connection through the relay. The app signs in to the server itself, and the relay
    # reads along what the app sends. Its subclasses know the protocols.
    class Relayed
      # The message is for the user.
      class Refused < StandardError; end

      # @rbs @client: UNIXSocket
      # @rbs @server: untyped
      # @rbs @settings: Hash[String, untyped]
      # @rbs @reach: MysqlReach | PostgresqlReach

      #: (UNIXSocket, Hash[String, untyped], MysqlReach | PostgresqlReach) -> void
      def initialize(client, settings, reach)
        @client = client
        @settings = settings
        @reach = reach
      end

      # Ends the process when either side hangs up.
      #
      #: () -> void
      def run
        sign_in
        Thread.new { pass_answers }
        loop { pass_request }
      rescue Refused => error
        File.write(@settings.fetch("refusals"), "#{error.message}\n", mode: "ab")
        complain(error.message)
      rescue EOFError
        nil
      rescue => error
        complain("Paceline's relay to the database server failed: #{error.message}")
      ensure
        exit!(0)
      end

      private

      # @rbs!
      #   private def sign_in: () -> void
      #   private def pass_request: () -> void
      #   private def complain: (String) -> void

      #: () -> void
      def connect
        return @server = UNIXSocket.new(@settings.fetch("path")) if @settings["path"]

        @server = TCPSocket.new(@settings.fetch("host"), @settings.fetch("port").to_i)
        @server.setsockopt(Socket::IPPROTO_TCP, Socket::TCP_NODELAY, 1)
      end

      # Its `mode` is one of libpq's: disable, prefer, require, verify-ca or verify-full.
      #
      #: () -> Hash[String, untyped]
      def tls = @settings.fetch("tls")

      #: () -> bool
      def tls? = !@settings["path"] && tls["mode"] != "disable"

      #: () -> void
      def go_without_tls
        raise "the server offers no TLS, and the app's settings ask for it" if tls? && tls["mode"] != "prefer"
      end

      #: () -> void
      def start_tls
        @server = OpenSSL::SSL::SSLSocket.new(@server, tls_context)
        @server.sync = true
        @server.hostname = tls["name"] if tls["name"].match?(/[a-z]/i) && !tls["name"].include?(":")
        @server.connect
        @server.post_connection_check(tls["name"]) if tls["mode"] == "verify-full"
      end

      #: () -> untyped
      def tls_context
        context = OpenSSL::SSL::SSLContext.new #: untyped
        if tls["cert"]
          own, *chain = OpenSSL::X509::Certificate.load(File.read(tls["cert"])) # steep:ignore NoMethod
          context.add_certificate(own, OpenSSL::PKey.read(File.read(tls["key"] || tls["cert"])), chain)
        end
        return context unless tls["mode"].start_with?("verify")

        context.verify_mode = OpenSSL::SSL::VERIFY_PEER
        context.cert_store = OpenSSL::X509::Store.new
        tls["ca"] ? context.cert_store.add_file(tls["ca"]) : context.cert_store.set_default_paths
        context
      end

      #: () -> void
      def pass_answers
        buffer = +"".b
        loop { @client.write(@server.readpartial(1 << 16, buffer)) }
      ensure
        exit!(0)
      end

      #: (untyped, Integer) -> String
      def read(side, size)
        bytes = side.read(size)
        (bytes && bytes.bytesize == size) ? bytes : raise(EOFError)
      end

      #: (String) -> void
      def check_database(name)
        refuse("the database `#{name}`") unless name.start_with?(@settings.fetch("prefix"))
      end

      #: (String) -> void
      def check_sql(sql)
        what = @reach.find(sql)
        refuse(what) if what
      end

      #: (String) -> bot
      def refuse(what)
        shown = what.dup.force_encoding(Encoding::UTF_8).scrub.gsub(/\s+/, " ")[0, 200]
        raise Refused, "Paceline refused #{shown}: the copies are on the original's server, and only they may be reached. " \
          "Take that out of the app or of `setup:`."
      end
    end
  end
end
