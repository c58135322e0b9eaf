# frozen_string_literal: true

require "rbconfig"
require_relative "../../probe/paceline_probe/samplers/sampler"

module Paceline
  module Testing
    # Profiles a block in this process, and stores it as `paceline profile` would.
    class Profiling
      FILE = "test.json.gz"

      # @rbs @name: String
      # @rbs @out: String?
      # @rbs @ruby: Sandbox::Ruby
      # @rbs @options: Profile::Options

      #: (String, mode: Symbol | String, out: String?) -> void
      def initialize(name, mode:, out:)
        modes = Profile::Options::MODES
        unless modes.include?(mode.to_s)
          raise ArgumentError, "`#{mode}` is no mode. #{Spelling.hint(mode.to_s, modes)}"
        end

        @name = name
        @out = out
        @ruby = Sandbox::Ruby.at(RbConfig.ruby, Dir.pwd)
        @options = Profile::Options.read("command", mode: mode.to_s).on([@ruby])
      end

      # Returns the block's value. The profile is stored even if the block fails.
      #
      #: [T] () { () -> T } -> T
      def run
        sampler = PacelineProbe::Sampler.for(@options.to_h.merge("paths" => paths))
        session = Session.new(out: @out)
        dir = session.writer.dir
        began = Clock.now
        sampler.start
        begin
          yield
        ensure
          seconds = Clock.now - began
          recording = sampler.finish
          session.run { store(session, recording, seconds) }
          present(Profile::Result.new(Run::Folder.new(dir)))
        end
      end

      private

      # An app that has the profiler in its bundle must not load a second one.
      # The install has its own session, so none of its processes are left when the block runs.
      #
      #: () -> Array[String]
      def paths
        return [] if ::Gem.loaded_specs.key?(@options.profiler)

        progress = Experiment::Progress.new($stderr)
        Session.new(progress: progress).run do |session|
          Profile::ProfilerGem.new(@options.profiler, @ruby, session.workspace, progress).paths
        end
      end

      #: (Session, Sandbox::Channel::message, Float) -> void
      def store(session, recording, seconds)
        sample = Load::Sample.new(0, :timed, Clock.now, seconds)
        capture = Profile::Capture.new
        capture.count(sample)
        Profile::Recording.new(recording, @options, capture.model).import
        session.begin("profile", plan)
        writer = session.writer
        capture.write(writer.dir, FILE)
        round = writer.round(1, :diagnostic)
        round.requests(0) << sample
        part = {
          "name" => @name, "notes" => [], "twins" => {}, "profile" => FILE
        } #: Hash[String, untyped]
        round.finish("index" => 1, "seconds" => seconds, "variants" => [part])
      end

      #: () -> Hash[String, untyped]
      def plan
        variant = {"name" => @name, "knobs" => {}} #: Hash[String, untyped]
        {"unit" => "test", "settings" => Plan::Settings.new(seed: 0).to_h,
         "variants" => [variant], "scenario" => {"endpoints" => [@name]},
         "metrics" => ["mean_ms"], "profile" => @options.to_h}
      end

      #: (Profile::Result) -> void
      def present(result)
        Profile::Exports.write(result)
        page = Report::Formats.leave_page(result)
        place = "The flame graph is in #{page || result.run.dir}"
        lines = ["", "Profile of #{@name}:", *result.sentences, place]
        $stderr.write(lines.map { |line| "#{Figures.printable(line)}\n" }.join)
      end
    end
  end
end
