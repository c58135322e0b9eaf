# frozen_string_literal: true

require "etc"

module Paceline
  module Host
    # What a run records about the machine, and what `doctor` judges. It only reads
    # small files, and what cannot be read is nil.
    class Facts
      CPU = "sys/devices/system/cpu"
      SYSCTLS = %w[
        net.core.somaxconn net.core.rmem_max net.core.wmem_max net.ipv4.ip_local_port_range net.ipv4.tcp_rmem
        net.ipv4.tcp_wmem net.ipv4.tcp_timestamps net.ipv4.tcp_tw_recycle net.ipv4.tcp_tw_reuse net.ipv4.tcp_fin_timeout
        net.ipv4.tcp_low_latency kernel.randomize_va_space vm.swappiness
      ].freeze #: Array[String]

      # @rbs @system: System

      # `root` is where /proc and /sys are.
      #
      #: (?String) -> Hash[String, untyped]
      def self.to_h(root = "/") = new(System.new(root)).to_h

      #: (System) -> void
      def initialize(system)
        @system = system
      end

      #: () -> Hash[String, untyped]
      def to_h = identity.merge(noise, limits)

      private

      #: () -> Hash[String, untyped]
      def identity
        {
          "system" => kernel, "cpu" => @system.find("proc/cpuinfo", /^model name\s*: (.*)/), "cores" => cores,
          "memory_mb" => @system.megabytes("MemTotal"), "load_average" => @system.find("proc/loadavg", /\A(\d{1,9}\.\d+)/)&.to_f,
          "proc" => File.exist?("/proc/self/task"), "ruby" => RUBY_DESCRIPTION
        }
      end

      #: () -> Hash[String, untyped]
      def noise
        swap, free = %w[SwapTotal SwapFree].map { |name| @system.megabytes(name) }
        {
          "governors" => known(@system.all("#{CPU}/cpufreq/policy*/scaling_governor").values.uniq.sort), "turbo" => turbo,
          "smt" => @system.switch("#{CPU}/smt/active"), "steal" => steal, "cpu_quota" => Quota.new(@system).cores,
          "turbo_switch" => turbo_switch, "swap_mb" => swap, "swap_used_mb" => (swap - free if swap && free),
          "mitigations" => known(@system.all("#{CPU}/vulnerabilities/*").transform_keys { |path| File.basename(path) })
        }
      end

      #: () -> Hash[String, untyped]
      def limits
        soft, hard = @system.find("proc/self/limits", /^Max open files\s+(\d+\s+\d+)/)&.split&.map(&:to_i)
        soft, hard = Process.getrlimit(:NOFILE) if @system.live?
        {"open_files" => soft, "open_files_max" => hard, "io_schedulers" => known(schedulers),
         "sysctl" => SYSCTLS.to_h { |name| [name, @system.sysctl(name)] }}
      end

      #: () -> String?
      def kernel
        return Etc.uname.values_at(:sysname, :release, :machine).join(" ") if @system.live?

        known(%w[ostype osrelease arch].filter_map { |name| @system.read("proc/sys/kernel/#{name}") }.join(" "))
      end

      #: () -> Integer?
      def cores = @system.live? ? Etc.nprocessors : @system.read("proc/cpuinfo").to_s.scan(/^processor\s*:/).size.nonzero?

      #: () -> String?
      def turbo_switch = %w[intel_pstate/no_turbo cpufreq/boost].find { |path| !@system.switch("#{CPU}/#{path}").nil? }

      #: () -> bool?
      def turbo = turbo_switch&.then { |path| @system.switch("#{CPU}/#{path}") != path.end_with?("no_turbo") }

      # Of the time since boot in which a core had work, the share that the hypervisor gave to others.
      #
      #: () -> Float?
      def steal
        ticks = @system.find("proc/stat", /\Acpu((?: +\d{1,19}){8})/)&.split&.map(&:to_i) or return
        wanted = ticks.sum - ticks.fetch(3) - ticks.fetch(4)
        ticks.fetch(7).fdiv(wanted).round(4).to_f if wanted.positive?
      end

      # By disk. The chosen one stands in brackets, unless there is no choice.
      #
      #: () -> Hash[String, String]
      def schedulers
        @system.all("sys/block/[^lrz]*/queue/scheduler").to_h { |path, text| [path.split("/").fetch(2), text[/\[(.+)\]/, 1] || text] }
      end

      #: (untyped) -> untyped
      def known(found) = (found unless found.empty?)
    end
  end
end
