# frozen_string_literal: true

require "socket"
require_relative "../../support/utf8"

module Paceline
  module Stores
    # One connection through the relay. The app signs in to the server itself, and the relay
    # checks what the app sends. Subclasses know the protocols.
    class RelayConnection
      # The message is for the user.
      class Refused < StandardError; end

      # A socket, with or without TLS.
      #
      # @rbs!
      #   interface _Stream
      #     def read: (Integer) -> String?
      #   end

      # @rbs @client: UNIXSocket
      # @rbs @server: untyped
      # @rbs @address: Hash[String, String]
      # @rbs @tls: Hash[String, String]
      # @rbs @prefix: String
      # @rbs @refusals: String
      # @rbs @filter: MysqlFilter | PostgresqlFilter

      # The `mode` of TLS is one of libpq's: disable, prefer, require, verify-ca or verify-full.
      #
      #: (UNIXSocket, Relay::settings, MysqlFilter | PostgresqlFilter) -> void
      def initialize(client, settings, filter)
        @client = client
        @address = settings.fetch("address").compact
        @tls = settings.fetch("tls").compact
        @prefix = settings.fetch("prefix")
        @refusals = settings.fetch("refusals")
        @filter = filter
      end

      # Ends the process when either side hangs up.
      #
      #: () -> void
      def run
        sign_in
        Thread.new { pass_answers }
        loop { pass_request }
      rescue Refused => error
        File.write(@refusals, "#{error.message}\n", mode: "ab")
        send_error(error.message)
      rescue EOFError
        nil
      rescue => error
        send_error("Paceline's relay to the database server failed: #{error.message}")
      ensure
        exit!(0)
      end

      private

      # @rbs!
      #   private def sign_in: () -> void
      #   private def pass_request: () -> void
      #   private def send_error: (String) -> void

      #: () -> void
      def connect
        return @server = UNIXSocket.new(@address.fetch("path")) if @address["path"]

        @server = TCPSocket.new(@address.fetch("host"), @address.fetch("port").to_i)
        @server.setsockopt(Socket::IPPROTO_TCP, Socket::TCP_NODELAY, 1)
      end

      #: () -> bool
      def tls? = !@address["path"] && @tls["mode"] != "disable"

      #: () -> void
      def check_tls_is_optional
        return if !tls? || @tls["mode"] == "prefer"

        raise "the server offers no TLS, and the app's settings ask for it"
      end

      #: () -> void
      def start_tls
        @server = OpenSSL::SSL::SSLSocket.new(@server, tls_context)
        @server.sync = true
        name = @tls.fetch("name")
        @server.hostname = name if name.match?(/[a-z]/i) && !name.include?(":")
        @server.connect
        @server.post_connection_check(name) if @tls["mode"] == "verify-full"
      end

      #: () -> untyped
      def tls_context
        context = OpenSSL::SSL::SSLContext.new #: untyped
        add_client_certificate(context) if @tls["cert"]
        return context unless @tls.fetch("mode").start_with?("verify")

        context.cert_store = authorities
        context.verify_mode = OpenSSL::SSL::VERIFY_PEER
        context
      end

      #: () -> OpenSSL::X509::Store
      def authorities
        store = OpenSSL::X509::Store.new
        store.add_file(@tls.fetch("ca")) if @tls["ca"]
        store.add_path(@tls.fetch("capath")) if @tls["capath"]
        store.set_default_paths unless @tls["ca"] || @tls["capath"]
        store
      end

      #: (untyped) -> void
      def add_client_certificate(context)
        file = @tls.fetch("cert")
        own, *chain = OpenSSL::X509::Certificate.load(File.read(file))
        key = OpenSSL::PKey.read(File.read(@tls.fetch("key", file)))
        context.add_certificate(own, key, chain)
      end

      #: () -> void
      def pass_answers
        buffer = +"".b
        loop { @client.write(@server.readpartial(1 << 16, buffer)) }
      ensure
        exit!(0)
      end

      #: (_Stream, Integer) -> String
      def read(side, size)
        bytes = side.read(size)
        (bytes && bytes.bytesize == size) ? bytes : raise(EOFError)
      end

      #: (String) -> void
      def check_database(name)
        refuse("the database `#{name}`") unless name.start_with?(@prefix)
      end

      #: (String) -> void
      def check_sql(sql)
        what = @filter.find(sql)
        refuse(what) if what
      end

      #: (String) -> bot
      def refuse(what)
        shown = Utf8.scrub(what).gsub(/\s+/, " ")[0, 200]
        raise Refused, "Paceline refused #{shown}: the copies are on the original's server, " \
          "and only they may be reached. Take that out of the app or of `setup:`."
      end
    end
  end
end
