# frozen_string_literal: true

module Paceline
  module Host
    # The CPU quota of this process's control group, in version 1 or 2.
    class Quota
      # @rbs @files: KernelFiles

      #: (KernelFiles) -> void
      def initialize(files)
        @files = files
      end

      # How many cores' worth of time it allows. "none" without a quota, and nil if not known.
      #
      #: () -> (Float | String)?
      def cores
        limits = version_2_limits + version_1_limits
        tightest = limits.filter_map { |limit| cores_of(limit) }.min
        return tightest if tightest

        "none" if limits.empty? ? cpu_controller? : limits.any?(/\A(max|-1) \d/)
      end

      private

      # A limit is "QUOTA PERIOD".
      #
      #: () -> Array[String]
      def version_2_limits
        groups = folders(/^0::(.*)/, "sys/fs/cgroup")
        groups.filter_map { |folder| @files.read("#{folder}/cpu.max") }
      end

      #: () -> Array[String]
      def version_1_limits
        folders(/^\d+:(?:\w+,)*cpu(?:,\w+)*:(.*)/, "sys/fs/cgroup/cpu").map do |folder|
          %w[quota period].map { |name| @files.read("#{folder}/cpu.cfs_#{name}_us") }.join(" ")
        end
      end

      # Any group above ours may hold the quota. A container often sees its own group at the top.
      #
      #: (Regexp, String) -> Array[String]
      def folders(line, mount)
        path = @files.find("proc/self/cgroup", line) or return []
        names = path.split("/").reject(&:empty?)
        (0..names.size).map { |depth| File.join(mount, *names.first(depth)) }
      end

      # The top group has no cpu.max, nor has a group whose parent does not pass the controller
      # on. So if the controller exists, a missing file means that there is no quota.
      #
      #: () -> bool
      def cpu_controller?
        @files.read("sys/fs/cgroup/cgroup.controllers").to_s.split.include?("cpu")
      end

      #: (String) -> Float?
      def cores_of(limit)
        found = limit.match(/\A([1-9]\d{0,18}) ([1-9]\d{0,18})\z/)
        found[1].to_f / found[2].to_f if found
      end
    end
  end
end
