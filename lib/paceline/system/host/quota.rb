# frozen_string_literal: true

module Paceline
  module Host
    # The CPU quota of this process's control group, in version 1 or 2.
    class Quota
      # @rbs @system: System

      #: (System) -> void
      def initialize(system)
        @system = system
      end

      # The cores' worth of time that it allows, "none", or nil where that is not known.
      #
      #: () -> (Float | String)?
      def cores
        limits = folders(/^0::(.*)/, "sys/fs/cgroup").filter_map { |folder| @system.read("#{folder}/cpu.max") }
        limits += folders(/^\d+:(?:\w+,)*cpu(?:,\w+)*:(.*)/, "sys/fs/cgroup/cpu").map do |folder|
          %w[quota period].map { |name| @system.read("#{folder}/cpu.cfs_#{name}_us") }.join(" ")
        end
        limits.filter_map { |limit| share(limit) }.min || ("none" if limits.grep(/\A(max|-1) \d/).any? || (limits.empty? && top?))
      end

      private

      # Any group above ours may hold the quota. A container often sees its own group at the top.
      #
      #: (Regexp, String) -> Array[String]
      def folders(line, mount)
        path = @system.find("proc/self/cgroup", line) or return []
        names = path.split("/").reject(&:empty?)
        (0..names.size).map { |depth| File.join(mount, *names.first(depth)) }
      end

      # The top group has no cpu.max, and nor has one to which the controller is not handed down.
      #
      #: () -> bool
      def top? = @system.read("sys/fs/cgroup/cgroup.controllers").to_s.split.include?("cpu")

      #: (String) -> Float?
      def share(limit) = limit.match(/\A([1-9]\d{0,18}) ([1-9]\d{0,18})\z/)&.then { |found| found[1].to_f / found[2].to_f }
    end
  end
end
