# frozen_string_literal: true

module Paceline
  module Run
    # What the probe saw in a worker of one boot. It is empty if there was no probe.
    class Observation < Record
      def ruby = raw("ruby") #: String?
      def ruby_description = raw("ruby_description") #: String?
      def jit = raw("jit") #: String?
      def allocator = raw("allocator") #: String?
      def server = raw("server") #: String?
      def workers = raw("workers") #: Integer?
      def threads = raw("threads") #: Integer?
      def peak_mb = raw("peak_mb") #: Float?
      def url = raw("url") #: String?

      # Where the disk tests of `machine` wrote.
      def folder = raw("folder") #: String?

      # Each table's rows before and after a `rows` knob multiplied them.
      def rows = raw("rows").to_h #: Hash[String, Array[Integer]]

      # The version of each gem that a knob pinned.
      def pinned = raw("pinned").to_h #: Hash[String, String]
    end
  end
end
