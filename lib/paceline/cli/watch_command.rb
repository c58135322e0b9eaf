# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline watch`: the memory and CPU of processes that Paceline did not start.
    class WatchCommand
      SHORTEST = 0.01

      # @rbs @targets: Array[String]
      # @rbs @flags: Hash[String, untyped]
      # @rbs @interval: Float
      # @rbs @duration: Float
      # @rbs @source: Host::ProcFs::reader
      # @rbs @family: Memory::ProcessFamily

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "watch NAME|PID...", "Follow the memory and CPU of running processes"
        thor.long_desc <<~TEXT, wrap: false
          Follows processes and their children, also those that start later, until Ctrl-C.
          A NAME is any part of a command line.

            paceline watch puma sidekiq
            paceline watch 4242 --interval 250ms --duration 5m --csv memory.csv
        TEXT
        thor.option :interval, banner: "1s", desc: "The time between two looks"
        thor.option :duration, banner: "TIME", desc: "End after this long (default: at Ctrl-C, or when all PIDs have ended)"
        thor.option :csv, banner: "FILE", desc: "Write every look to this new file, as well as to the run folder"
        Flags.output(thor)
      end

      #: () -> bool
      def self.many? = true

      #: (Array[String], Hash[String, untyped]) -> void
      def initialize(targets, flags)
        @targets = targets.map(&:strip)
        @flags = flags
        @interval = seconds("interval") || 1.0
        @duration = seconds("duration") || Float::INFINITY
        check
        @source = Host::ProcFs.or_ps
        @family = Memory::ProcessFamily.new(@targets, @source)
      end

      #: () -> void
      def run
        writer = Run::Writer.new(@flags["out"] || Run::Writer.default_dir, Secrets.new)
        writer.begin("watch", plan)
        writer.remember(@flags)
        begin
          follow(Memory::WatchSamples.new(writer.dir, @flags["csv"]))
        rescue SignalException
          finish(writer, "interrupted")
          raise
        end
        raise InputError, "No process had #{missing} in its command line. Check the name with `ps ax`." if @family.unmatched == @targets

        finish(writer, "done")
      end

      private

      #: (String) -> Float?
      def seconds(flag) = @flags[flag]&.then { |text| InputError.about("--#{flag}") { Quantity.seconds(text) } }

      #: () -> void
      def check
        raise InputError, "Name a process to watch, as in `paceline watch puma`, or give its id." if @targets.empty? || @targets.any?(&:empty?)
        raise InputError, "--interval: the shortest is 10ms." if @interval < SHORTEST

        csv = @flags["csv"] or return
        raise InputError, "--csv: #{csv} is there already. Name a new file." if File.exist?(csv) || File.symlink?(csv)
        raise InputError, "--csv: cannot write into #{File.dirname(csv)}. Name a file in another folder." unless File.writable?(File.dirname(csv))
      end

      # A watch has no variants and no rounds.
      #
      #: () -> Hash[String, untyped]
      def plan
        none = [] #: Array[String]
        {"settings" => {"metric" => "memory_mb"}, "variants" => none, "scenario" => {"endpoints" => none},
         "watch" => {"targets" => @targets, "interval" => @interval}}
      end

      # Looks keep to their times. One that is missed is not made up for.
      #
      #: (Memory::WatchSamples) -> void
      def follow(samples)
        screen = Memory::WatchScreen.new($stderr)
        sampler = Memory::WatchSampler.new(@source)
        began = Clock.now
        0.step do |index|
          rows = sampler.rows(@family.look)
          samples.add(rows)
          $stderr.puts("Waiting for #{missing} to start.") if index.zero? && @family.unmatched.any? # standard:disable Style/StderrPuts
          screen.show(rows)
          elapsed = Clock.now - began
          break if elapsed >= @duration || @family.extinct?

          sleep [@interval - elapsed % @interval, @duration - elapsed].min
        end
      ensure
        screen&.clear
        samples.close
      end

      #: () -> String
      def missing = @family.unmatched.map { |name| "`#{Figures.printable(name)}`" }.join(" or ")

      #: (Run::Writer, String) -> void
      def finish(writer, status)
        writer.note([["not_found", "No process had #{missing} in its command line."]]) if @family.unmatched.any?
        writer.amend("ending" => {"status" => status})
        Measure.present(Report::Result.of(Run::Folder.new(writer.dir)), @flags.fetch("format"))
      end
    end
  end
end
