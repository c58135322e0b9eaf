# frozen_string_literal: true

module Paceline
  module Machine
    # What makes the same work take different times here.
    class NoiseSources < CheckupTopic
      CPU = "/#{Host::Facts::CPU}".freeze #: String

      #: () -> Array[Finding]
      def findings = [governor, turbo, smt, steal, quota, swap, other_load, aslr]

      private

      #: () -> Finding
      def governor
        judge("governor", @facts["governors"], "The clock follows the load, so a core that has just rested is slower.",
          "echo performance | sudo tee #{CPU}/cpufreq/policy*/scaling_governor") { |names| [names.join(", "), names != ["performance"]] }
      end

      #: () -> Finding
      def turbo
        switch = @facts["turbo_switch"].to_s
        judge("turbo", @facts["turbo"], "The clock depends on the heat, and on how many cores are busy.",
          "echo #{switch.end_with?("no_turbo") ? 1 : 0} | sudo tee #{CPU}/#{switch}") { |on| [on ? "on" : "off", on] }
      end

      #: () -> Finding
      def smt
        judge("SMT", @facts["smt"], "Two threads share each core, so the load generator can slow the server down.",
          "echo off | sudo tee #{CPU}/smt/control") { |on| [on ? "on" : "off", on] }
      end

      #: () -> Finding
      def steal
        reason = "The hypervisor gives these cores to other guests. Only dedicated cores mend it; until then, allow more rounds."
        judge("steal time", @facts["steal"], reason, "paceline compare --budget 1h") do |share|
          ["#{Figures.percent(share)} of the busy time since boot", share >= 0.01]
        end
      end

      #: () -> Finding
      def quota
        reason = "Once the quota is spent, everything stalls until the next period. Limit the container by cores instead."
        cores = @facts["cpu_quota"]
        last = cores.is_a?(Numeric) ? [cores.ceil - 1, 1].max : 1
        judge("CPU quota", cores, reason, "docker run --cpuset-cpus 0-#{last} IMAGE   # in place of --cpus") do
          (cores == "none") ? ["none", false] : ["#{"%g" % cores} cores", true]
        end
      end

      #: () -> Finding
      def swap
        reason = "A page that was swapped out stalls the request that needs it. Turn swap off once enough memory is free."
        judge("swap", @facts["swap_used_mb"], reason, "sudo swapoff --all") do |used|
          [@facts["swap_mb"].zero? ? "none" : "#{used} of #{@facts["swap_mb"]} MB in use", used.positive?]
        end
      end

      #: () -> Finding
      def other_load
        reason = "Other programs compete for the cores and their caches. Find them, and stop them."
        judge("other load", @facts["cores"] && @facts["load_average"], reason, "ps -eo pid,pcpu,comm --sort=-pcpu | head") do |load|
          ["load average #{"%.2f" % load} on #{Figures.count(@facts["cores"], "core")}", load > [@facts["cores"] / 4.0, 0.5].max]
        end
      end

      #: () -> Finding
      def aslr
        reason = "Every boot gets the same memory layout, so a lucky one is a bias that rounds cannot average out."
        judge("address randomisation", sysctl("kernel.randomize_va_space")&.first, reason,
          "sudo sysctl -w kernel.randomize_va_space=2") { |level| level.zero? ? ["off", true] : ["on", false] }
      end
    end
  end
end
