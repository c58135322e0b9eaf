# frozen_string_literal: true

module Paceline
  module Plan
    # Reads the arguments of `Paceline.compare` into settings. Bad ones raise an ArgumentError.
    module BlockArguments
      OPTIONS = %i[
        rounds budget round_time warmup margin confidence seed metric timeout
      ].freeze #: Array[Symbol]
      DEFAULTS = {"round_time" => "500ms", "timeout" => "10m"}.freeze #: Hash[String, String]
      METRICS = %w[mean_ms cpu_ms allocations].freeze #: Array[String]

      #: (**untyped) -> Settings
      def self.settings(**options)
        flags = DEFAULTS.merge(Keywords.settings(options, OPTIONS))
        settings = Keywords.checking { Settings.read(flags, {}) }
        unless METRICS.include?(settings.metric)
          raise ArgumentError, "Blocks are judged by #{METRICS.join(", ")}."
        end

        Keywords.checking { Host::ProcFs.check_metric(settings.metric) }
        settings
      end
    end
  end
end
