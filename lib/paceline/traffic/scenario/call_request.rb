# frozen_string_literal: true

require "zlib"

module Paceline
  module Scenario
    # The request that asks the probe to run a call.
    class CallRequest < Wire::Request
      # @rbs @call: Call
      # @rbs @values: String

      #: (Call, String, String) -> void
      def initialize(call, key, values)
        @call = call
        @values = values
        headers = {"Content-Type" => "application/json", "X-Paceline-Key" => key}
        super("POST", call.target.to_s, headers, values)
      end

      # Where results differ, a snippet is run again, to see what varies by itself.
      #
      #: () -> bool
      def read? = @call.kind == "ruby"

      # Other values make another address, as they would for a page.
      #
      #: () -> Wire::Url
      def url = Wire::Url.new(host, "#{path}?#{Zlib.crc32(@values)}")

      #: () -> String
      def to_s = @call.label

      # What the probe has measured, in the order of its Stopwatch.
      #
      #: (Wire::Response) -> Array[Integer]
      def readings(response) = response.header("x-paceline-time").to_s.split.map(&:to_i)
    end
  end
end
