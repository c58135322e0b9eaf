# frozen_string_literal: true

require "etc"

module Paceline
  module Host
    # What a run records about the machine, and what `doctor` judges, as JSON. It only reads
    # small files. What cannot be read is nil.
    class Facts
      CPU = "sys/devices/system/cpu"
      SYSCTLS = %w[
        net.core.somaxconn net.core.rmem_max net.core.wmem_max net.ipv4.ip_local_port_range
        net.ipv4.tcp_rmem net.ipv4.tcp_wmem net.ipv4.tcp_timestamps net.ipv4.tcp_tw_recycle
        net.ipv4.tcp_tw_reuse net.ipv4.tcp_fin_timeout net.ipv4.tcp_low_latency
        kernel.randomize_va_space vm.swappiness
      ].freeze #: Array[String]

      # @rbs!
      #   type value = (String | Numeric | bool | Array[String] | Hash[String, String?])?

      # @rbs @files: KernelFiles

      # `root` is the folder that holds /proc and /sys.
      #
      #: (?String) -> Hash[String, untyped]
      def self.to_h(root = "/") = new(KernelFiles.new(root)).to_h

      #: (KernelFiles) -> void
      def initialize(files)
        @files = files
      end

      #: () -> Hash[String, value]
      def to_h = identity.merge(noise, limits)

      private

      #: () -> Hash[String, value]
      def identity
        {
          "system" => kernel,
          "cpu" => @files.find("proc/cpuinfo", /^model name\s*: (.*)/),
          "cores" => cores,
          "memory_mb" => megabytes("MemTotal"),
          "load_average" => @files.find("proc/loadavg", /\A(\d{1,9}\.\d+)/)&.to_f,
          "proc" => ProcFs.available?,
          "ruby" => RUBY_DESCRIPTION
        }
      end

      #: () -> Hash[String, value]
      def noise
        swap = megabytes("SwapTotal")
        free = megabytes("SwapFree")
        {
          "governors" => governors,
          "turbo" => turbo,
          "smt" => @files.switch("#{CPU}/smt/active"),
          "steal" => @files.steal_share&.round(4),
          "cpu_quota" => Quota.new(@files).cores,
          "turbo_switch" => turbo_switch,
          "swap_mb" => swap,
          "swap_used_mb" => (swap - free if swap && free),
          "mitigations" => mitigations
        }
      end

      #: () -> Hash[String, value]
      def limits
        soft, hard = open_files
        {
          "open_files" => soft,
          "open_files_max" => hard,
          "io_schedulers" => io_schedulers,
          "sysctl" => SYSCTLS.to_h { |name| [name, @files.sysctl(name)] }
        }
      end

      #: () -> String?
      def kernel
        return Etc.uname.values_at(:sysname, :release, :machine).join(" ") if @files.live?

        parts = %w[ostype osrelease arch].filter_map { @files.read("proc/sys/kernel/#{_1}") }
        parts.join(" ") if parts.any?
      end

      #: () -> Integer?
      def cores
        return Etc.nprocessors if @files.live?

        @files.read("proc/cpuinfo").to_s.scan(/^processor\s*:/).size.nonzero?
      end

      #: (String) -> Integer?
      def megabytes(name) = @files.meminfo(name)&.div(ProcFs::MB)

      #: () -> Array[String]?
      def governors
        names = @files.all("#{CPU}/cpufreq/policy*/scaling_governor").values
        names.uniq.sort if names.any?
      end

      # The file that switches turbo boost on this processor.
      #
      #: () -> String?
      def turbo_switch
        %w[intel_pstate/no_turbo cpufreq/boost].find { !@files.switch("#{CPU}/#{_1}").nil? }
      end

      #: () -> bool?
      def turbo
        path = turbo_switch or return
        on = @files.switch("#{CPU}/#{path}")
        path.end_with?("no_turbo") ? !on : on
      end

      #: () -> Hash[String, String?]?
      def mitigations
        found = @files.all("#{CPU}/vulnerabilities/*")
        found.to_h { |path, text| [File.basename(path), text] } if found.any?
      end

      # The soft limit and the hard one.
      #
      #: () -> Array[Integer]
      def open_files
        return Process.getrlimit(:NOFILE) if @files.live?

        @files.find("proc/self/limits", /^Max open files\s+(\d+\s+\d+)/).to_s.split.map(&:to_i)
      end

      # By disk. If a disk offers several, the chosen one is in brackets.
      #
      #: () -> Hash[String, String?]?
      def io_schedulers
        found = @files.all("sys/block/[^lrz]*/queue/scheduler")
        return if found.empty?

        found.to_h { |path, text| [path.split("/").fetch(2), text[/\[(.+)\]/, 1] || text] }
      end
    end
  end
end
