# frozen_string_literal: true

module Paceline
  module Run
    # What a run recorded about its machine.
    class HostFacts < Record
      def system = raw("system") #: String?
      def cpu = raw("cpu") #: String?
      def cores = raw("cores") #: Integer?
      def memory_mb = raw("memory_mb") #: Integer?
      def load_average = raw("load_average") #: Float?
      def governors = raw("governors") #: Array[String]?
      def turbo = raw("turbo") #: bool?
      def smt = raw("smt") #: bool?
      def steal = raw("steal") #: Float?
      def swap_mb = raw("swap_mb") #: Integer?
      def swap_used_mb = raw("swap_used_mb") #: Integer?
      def mitigations = raw("mitigations") #: Hash[String, String]?
      def open_files = raw("open_files") #: Integer?
      def open_files_max = raw("open_files_max") #: Integer?
      def io_schedulers = raw("io_schedulers") #: Hash[String, String]?

      # The file that switches turbo boost.
      def turbo_switch = raw("turbo_switch") #: String?

      # A number of cores, or "none".
      def cpu_quota = raw("cpu_quota") #: (Float | String)?

      #: (String) -> Array[Integer]?
      def sysctl(name) = raw("sysctl").to_h[name]&.split&.map(&:to_i)

      # Describes the machine in one line.
      #
      #: () -> String
      def to_s
        core_count = cores&.then { Figures.count(_1, "core") }
        memory = memory_mb&.then { "#{Figures.whole(_1)} MB" }
        [system, cpu, core_count, memory].compact.join(", ")
      end

      # True if the machine has /proc.
      def proc? = !!raw("proc") #: bool
    end
  end
end
