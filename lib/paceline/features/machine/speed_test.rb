# frozen_string_literal: true

module Paceline
  module Machine
    # One thing that `machine` measures. It repeats a unit of work, and `size` says how much that
    # is: one unit of disk_write is 8 MB.
    class SpeedTest
      # The unit and the size of each test. Its name is a method of Workload.
      SINGLE = {
        "disk_write" => ["MB/s", 8.0], "disk_read" => ["MB/s", 1.0], "fsync" => ["commits/s", 1.0],
        "gzip" => ["MB/s", 0.25], "gunzip" => ["MB/s", 0.25], "encoder" => ["blocks/s", 16.0],
        "memory" => ["MB/s", 128.0], "syscalls" => ["calls/s", 1000.0],
        "spawn" => ["processes/s", 20.0], "http" => ["req/s", 10.0]
      }.freeze #: Hash[String, [String, Float]]
      KINDS = [*SINGLE.keys, "cores"].freeze #: Array[String]

      attr_reader :name #: String
      attr_reader :kind #: String
      attr_reader :unit #: String
      attr_reader :size #: Float

      # The processes that do its work at the same time.
      attr_reader :cores #: Integer

      # The encoder runs on 1, 2, 4 and so on up to all cores.
      #
      #: (Integer) -> Array[SpeedTest]
      def self.all(cores)
        counts = (Array.new(cores.bit_length) { |power| 1 << power } | [cores])
        [*SINGLE.keys, *counts.map { |count| "cores_#{count}" }].map { |name| new(name) }
      end

      #: (String) -> void
      def initialize(name)
        @name = name
        @kind = name.sub(/_\d+\z/, "")
        @cores = (name[/\d+\z/] || 1).to_i
        @unit, @size = SINGLE[(kind == "cores") ? "encoder" : kind] || ["units/s", 1.0]
      end

      #: () -> bool
      def disk? = %w[disk_write disk_read fsync].include?(kind)

      # True if it never waits, so that it should get all of its cores' time.
      #
      #: () -> bool
      def cpu_bound? = %w[gzip gunzip encoder memory syscalls cores].include?(kind)

      # What one unit of a disk test reads or writes.
      #
      #: () -> Float
      def bytes = (kind == "fsync") ? 4096.0 : size * (1 << 20)

      #: () -> String
      def title = "#{name} (#{unit})"
    end
  end
end
