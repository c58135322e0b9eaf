# frozen_string_literal: true

require "json"
require "websocket/driver"

module Paceline
  module Cable
    # One browser tab: a WebSocket that speaks Action Cable's protocol, and never blocks.
    class Subscriber
      PROTOCOLS = %w[actioncable-v1-json].freeze #: Array[String]

      # @rbs @subscription: Subscription
      # @rbs @audience: Audience
      # @rbs @socket: Load::ClientSocket
      # @rbs @driver: WebSocket::Driver
      # @rbs @unconfirmed: Array[String]
      # @rbs @unsent: String?
      # @rbs @arrived_at: Float
      # @rbs @closed: bool

      # It tells the audience what happens, from `start` on.
      #
      #: (Subscription, Audience) -> void
      def initialize(subscription, audience)
        @subscription = subscription
        @audience = audience
        @unconfirmed = subscription.identifiers.dup
        @arrived_at = 0.0
        @closed = false
        @driver = WebSocket::Driver.client(self, protocols: PROTOCOLS)
        subscription.headers.each { |name, value| @driver.set_header(name, value) }
        @driver.on(:message) { |event| receive(@audience.decode(event.data)) }
        @driver.on(:close) { lose(refusal || hang_up) }
        @socket = Load::ClientSocket.new(subscription.target, self)
      end

      #: () -> void
      def start = @driver.start

      # The driver asks for this.
      #
      #: () -> String
      def url = @subscription.url

      # The driver calls this.
      #
      #: (String) -> void
      def write(bytes)
        @unsent = @socket.write(@unsent.to_s.b << bytes.b) unless @closed
      rescue SystemCallError, IOError => error
        lose(hang_up(error))
      end

      # Calls an action of the channel.
      #
      #: (String) -> void
      def perform(data)
        command("command" => "message", "identifier" => @subscription.identifiers.fetch(0),
          "data" => data)
      end

      # Sends and receives as much as it can without waiting. One broadcast makes many sockets
      # ready at once, so the kernel is always asked when the bytes arrived.
      #
      #: (String, bool) -> nil
      def pump(buffer, _late)
        write("") if @unsent
        Load::Connection::READS_AT_ONCE.times do
          break if @closed || !@socket.connected? || !read(buffer)
        end
        nil
      rescue SystemCallError, IOError => error
        lose(hang_up(error))
      end

      #: () -> void
      def listen_here = @socket.listen_here(self)

      #: () -> void
      def close
        @closed = true
        @socket.close
      end

      private

      # True if more may be waiting.
      #
      #: (String) -> bool
      def read(buffer)
        stamp = @socket.arrival_time
        bytes = @socket.read(buffer)
        return false if bytes.is_a?(Symbol)
        raise EOFError, "the server closed it" unless bytes

        @arrived_at = stamp || Clock.now
        @socket.acknowledge
        @driver.parse(bytes)
        @socket.more?(bytes)
      end

      #: (Message) -> void
      def receive(message)
        return if @closed

        case message.type
        when nil then @audience.heard(self, message, @arrived_at)
        when "welcome" then subscribe
        when "confirm_subscription" then confirm(message.identifier)
        when "reject_subscription" then lose(rejection)
        when "disconnect" then lose(dismissal(message.reason))
        end
      end

      #: () -> void
      def subscribe
        @unconfirmed.each { |one| command("command" => "subscribe", "identifier" => one) }
      end

      #: (String) -> void
      def confirm(identifier)
        @audience.joined(self, @arrived_at) if @unconfirmed.delete(identifier) && @unconfirmed.empty?
      end

      #: (Hash[String, String]) -> void
      def command(fields) = @driver.text(JSON.generate(fields))

      #: (Wire::Failure) -> nil
      def lose(failure)
        @audience.lose(failure) unless @closed
        nil
      end

      # Rails answers a foreign origin with 404 too.
      #
      #: () -> Wire::Failure?
      def refusal
        status = @driver.status
        return if status.nil? || status == 101

        advice = "give Action Cable's `path:`, and check that the app allows the origin " \
          "#{@subscription.origin}, and that a proxy passes WebSockets on"
        Wire::Failure.new("#{@subscription.path} answered the WebSocket with status #{status}",
          :protocol, advice: advice)
      end

      #: (?StandardError?) -> Wire::Failure
      def hang_up(error = nil)
        cause = error ? error.message.sub(/ - .*/m, "") : "the server closed it"
        Wire::Failure.new("a subscriber's WebSocket broke: #{cause}", :connection)
      end

      #: () -> Wire::Failure
      def rejection
        Wire::Failure.new("the channel rejected the subscription",
          advice: "check its parameters under `with`, and that this user may subscribe")
      end

      #: (String) -> Wire::Failure
      def dismissal(reason)
        advice = "add a `sign_in:` that ApplicationCable::Connection accepts"
        Wire::Failure.new("the app turned the connection away (#{reason[0, 80]})",
          advice: (advice if reason == "unauthorized"))
      end
    end
  end
end
