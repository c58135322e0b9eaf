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
        reason = "The clock follows the load, so a core that has just rested is slower."
        remedy = "echo performance | sudo tee #{CPU}/cpufreq/policy*/scaling_governor"
        judge("governor", @facts.governors, reason, remedy) do |names|
          [names.join(", "), names != ["performance"]]
        end
      end

      #: () -> Finding
      def turbo
        switch = @facts.turbo_switch.to_s
        reason = "The clock depends on the heat, and on how many cores are busy."
        remedy = "echo #{switch.end_with?("no_turbo") ? 1 : 0} | sudo tee #{CPU}/#{switch}"
        judge("turbo", @facts.turbo, reason, remedy) { |on| [on ? "on" : "off", on] }
      end

      #: () -> Finding
      def smt
        reason = "Two threads share each core, so the load generator can slow the server down."
        remedy = "echo off | sudo tee #{CPU}/smt/control"
        judge("SMT", @facts.smt, reason, remedy) { |on| [on ? "on" : "off", on] }
      end

      #: () -> Finding
      def steal
        reason = "The hypervisor gives these cores to other guests. " \
          "Only dedicated cores fix that. Until then, allow more rounds."
        judge("steal time", @facts.steal, reason, "paceline compare --budget 1h") do |share|
          ["#{Figures.percent(share)} of the busy time since boot", share >= 0.01]
        end
      end

      #: () -> Finding
      def quota
        reason = "Once the quota is spent, everything stalls until the next period. " \
          "Limit the container by cores instead."
        cores = @facts.cpu_quota
        last = [cores.to_f.ceil - 1, 1].max
        remedy = "docker run --cpuset-cpus 0-#{last} IMAGE   # in place of --cpus"
        judge("CPU quota", cores, reason, remedy) do
          (cores == "none") ? ["none", false] : ["#{"%g" % cores} cores", true]
        end
      end

      #: () -> Finding
      def swap
        reason = "A page that was swapped out stalls the request that needs it. " \
          "Turn swap off once enough memory is free."
        judge("swap", @facts.swap_used_mb, reason, "sudo swapoff --all") do |used|
          size = @facts.swap_mb.to_i
          [size.zero? ? "none" : "#{used} of #{size} MB in use", used.positive?]
        end
      end

      #: () -> Finding
      def other_load
        reason = "Other programs compete for the cores and their caches. Find them, and stop them."
        remedy = "ps -eo pid,pcpu,comm --sort=-pcpu | head"
        cores = @facts.cores.to_i
        judge("other load", (@facts.load_average if cores.positive?), reason, remedy) do |load|
          value = "load average #{"%.2f" % load} on #{Figures.count(cores, "core")}"
          [value, load > [cores / 4.0, 0.5].max]
        end
      end

      #: () -> Finding
      def aslr
        reason = "Every boot gets the same memory layout, " \
          "so a lucky one is a bias that rounds cannot average out."
        remedy = "sudo sysctl -w kernel.randomize_va_space=2"
        level = sysctl("kernel.randomize_va_space")&.first
        judge("address randomisation", level, reason, remedy) do |known|
          known.zero? ? ["off", true] : ["on", false]
        end
      end
    end
  end
end
