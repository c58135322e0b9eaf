# frozen_string_literal: true

module Paceline
  module Memory
    # A run that follows the memory and CPU of processes that Paceline did not start.
    class Watch
      # @rbs @targets: Array[String]
      # @rbs @interval: Float
      # @rbs @duration: Float
      # @rbs @csv: String?
      # @rbs @source: Host::ProcFs::reader
      # @rbs @processes: WatchedProcesses

      # A target is a process id, or a part of a command line. `csv` gets a copy of the samples.
      #
      #: (Array[String], interval: Float, ?duration: Float?, ?csv: String?) -> void
      def initialize(targets, interval:, duration: nil, csv: nil)
        @targets = targets
        @interval = interval
        @duration = duration || Float::INFINITY
        @csv = csv
        @source = Host::ProcFs.or_ps
        @processes = WatchedProcesses.new(targets, @source)
      end

      #: (Session, WatchScreen) -> void
      def run(session, screen)
        session.begin("watch", plan)
        samples = WatchSamples.new(session.writer.dir, @csv)
        begin
          follow(samples, screen, session.progress)
        ensure
          screen.clear
          samples.close
          session.writer.note([["not_found", not_found]]) if @processes.unmatched.any?
        end
        return unless @processes.unmatched == @targets

        raise InputError.new(not_found, code: :not_found, remedy: "Check the name with `ps ax`.")
      end

      private

      # A watch has no variants and no rounds.
      #
      #: () -> Run::Record::json
      def plan
        none = [] #: Array[String]
        {"settings" => {"metric" => "memory_mb"}, "variants" => none,
         "scenario" => {"endpoints" => none},
         "watch" => {"targets" => @targets, "interval" => @interval}}
      end

      # Samples keep to their schedule. One that is missed is skipped.
      #
      #: (WatchSamples, WatchScreen, Experiment::Progress) -> void
      def follow(samples, screen, progress)
        sampler = WatchSampler.new(@source)
        began = Clock.now
        0.step do |index|
          rows = sampler.rows(@processes.look)
          samples.add(rows)
          waiting = index.zero? && @processes.unmatched.any?
          progress.say("Waiting for #{missing} to start.") if waiting
          screen.show(rows)
          elapsed = Clock.now - began
          break if elapsed >= @duration || @processes.all_ended?

          sleep [@interval - elapsed % @interval, @duration - elapsed].min
        end
      end

      #: () -> String
      def missing = @processes.unmatched.map { "`#{Figures.printable(_1)}`" }.join(" or ")

      #: () -> String
      def not_found = "No process had #{missing} in its command line."
    end
  end
end
