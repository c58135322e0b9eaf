# frozen_string_literal: true

# Loaded into the app. It puts Shopify's autotuner in front of it, and keeps each of its reports, and the latest GC.stat.
module RivalsAdvice
  FOLDER = ENV.fetch("ADVICE")

  def app
    @advised ||= begin
      inner = super
      require "autotuner"
      Autotuner.enabled = true
      Autotuner.reporter = ->(report) { RivalsAdvice.keep("#{report.heuristic_name}.report", RivalsAdvice.variables(report)) }
      Autotuner.metrics_reporter = ->(_) { RivalsAdvice.keep("stat", [RUBY_VERSION, GC.stat, (GC.stat_heap if GC.respond_to?(:stat_heap))]) }
      Autotuner::RackPlugin.new(inner)
    end
  end

  def self.variables(report) = report.respond_to?(:env_name) ? Array(report.env_name).zip(Array(report.suggested_value)).to_h : {}

  def self.keep(name, value) = File.binwrite(File.join(FOLDER, name), Marshal.dump(value))

  PacelineProbe::Hooks.on("Puma::Configuration") { |configuration| configuration.prepend(RivalsAdvice) }
end
