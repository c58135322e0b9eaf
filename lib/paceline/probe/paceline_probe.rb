# frozen_string_literal: true

# Paceline's agent inside the measured process, loaded through RUBYOPT. It uses
# core classes only, since a required gem could clash with the app's lockfile,
# and it parses on Ruby 2.3. docs/apps.md lists the little that it adds to a request.
module PacelineProbe
  SETTINGS = Marshal.load(File.binread(ENV.fetch("PACELINE_PROBE"))) #: Hash[String, untyped]
  REPORTED = {} #: Hash[String, bool]

  # Raised in the app when it reaches for data that Paceline cannot protect.
  class Refused < StandardError; end

  # Tells Paceline of something that happened, once for each process.
  #
  #: (String, String) -> void
  def self.report(kind, detail)
    line = "#{kind}\t#{detail.tr("\t\n", "  ")}\n"
    File.open(SETTINGS["events"], "a") { |file| file.write(line) } unless REPORTED[line]
    REPORTED[line] = true
  end

  # Hands Paceline a value. It appears whole or not at all.
  #
  #: (String, untyped) -> void
  def self.publish(name, value)
    path = File.join(SETTINGS["folder"], name)
    File.binwrite("#{path}.part", Marshal.dump(value))
    File.rename("#{path}.part", path)
  end

  # True while this thread does what is not measured, such as a test's set-up.
  #
  #: () -> boolish
  def self.aside?
    Thread.current.thread_variable_get(:paceline_aside)
  end

  #: (bool) -> void
  def self.aside=(aside)
    Thread.current.thread_variable_set(:paceline_aside, aside)
  end
end

require_relative "paceline_padding"

# A command runs as it would by hand, without the guards.
parts = PacelineProbe::SETTINGS["command"] ? %w[jit command] : %w[
  hooks sqlite_copy files blobs denials databases drivers copy_tasks network services jobs
  mail rails_app jit boot_profile observation session worker instruments
]

# Some variants and rounds need more, such as a profiler.
parts += PacelineProbe::SETTINGS.fetch("parts", [])
parts += ["load_paths"] if ENV["PACELINE_TRACED"]

# This comes last, so that it stands in front of all else that wraps the app.
parts += ["calls"] if PacelineProbe::SETTINGS["calls"]
parts.each { |part| require_relative "paceline_probe/#{part}" }
