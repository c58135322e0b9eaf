# frozen_string_literal: true

require "support/end_to_end"

# Soaks that are counted in requests, so that they find the same on any machine.
module Soaks
  LEAKY = File.expand_path("../../benchmarks/apps/leaky", __dir__)

  def soak(app, *arguments, requests: 600)
    paceline("memory", app, "--requests", requests, "--warmup", "50", "--budget", "1h", "--format", "json", *arguments)
  end

  # The line of an app's config.ru that has this text.
  def line_of(app, text) = File.readlines("#{app}/config.ru").index { |line| line.include?(text) } + 1
end
