# frozen_string_literal: true

require "fileutils"

module Paceline
  module Sandbox
    # The folder through which Paceline talks to the probe. It holds the probe's settings, its
    # events, and a named pipe for each worker.
    class Channel
      TIMEOUT = 30.0

      # What goes to the probe or comes from it, through Marshal.
      # @rbs!
      #   type message = Hash[String, untyped]

      attr_reader :folder #: String

      #: (String) -> void
      def initialize(folder)
        @folder = folder
        FileUtils.rm_rf(folder)
        FileUtils.mkdir_p(folder)
      end

      # Writes the probe's settings. Returns the path of the file.
      #
      #: (message) -> String
      def configure(settings)
        bytes = Marshal.dump(settings.merge("folder" => folder, "events" => events_file))
        File.binwrite(path("settings"), bytes)
        path("settings")
      end

      #: (message) -> void
      def amend(settings) = configure(read("settings").merge(settings))

      # What the probe has published under a name, or nil.
      #
      #: (String) -> untyped
      def read(name) = (Marshal.load(File.binread(path(name))) if File.exist?(path(name)))

      # The processes that have loaded the app, including any that have since ended.
      #
      #: () -> Array[Integer]
      def workers = Dir.glob("*.worker", base: folder).map(&:to_i).sort

      # Whether a worker has said that it ends on purpose.
      #
      #: (Integer) -> bool
      def retired?(worker) = File.exist?(path("#{worker}.retired"))

      # The processes that could be a server's workers, each with its parent.
      #
      #: () -> Hash[Integer, Integer]
      def standbys
        Dir.glob("*.standby", base: folder).to_h { |name| [name.to_i, read(name)] }
      end

      # The probe and the wardens add a line to it for each event.
      #
      #: () -> String
      def events_file = path("events")

      # The details of the events so far, by kind.
      #
      #: () -> Hash[String, Array[String]]
      def events
        text = File.exist?(events_file) ? File.read(events_file, encoding: "UTF-8") : ""
        lines = text.scrub.lines(chomp: true).uniq
        found = lines.group_by { |line| line.partition("\t").first }
          .transform_values { |same| same.map { |line| line.partition("\t").last } }
        writes = found["write"].to_a | refused_writes(found["denied"].to_a)
        writes.empty? ? found : found.merge("write" => writes)
      end

      #: (Integer, *untyped) -> message
      def ask(worker, *question)
        FileUtils.rm_f(path("#{worker}.answer"))
        File.open(path("#{worker}.pipe"), File::WRONLY | File::NONBLOCK) do |pipe|
          pipe.write(Marshal.dump(question))
        end
        deadline = Clock.now + TIMEOUT
        until (answer = read("#{worker}.answer"))
          raise Errno::ETIMEDOUT if Clock.now > deadline || retired?(worker)

          sleep 0.0005
        end
        answer
      rescue Errno::ENXIO, Errno::EPIPE, Errno::ETIMEDOUT
        raise Error.new("The worker #{worker} has ended or is stuck.", code: :probe_failed)
      end

      private

      # The probe reports the writes that Ruby was denied. Other programs print an error to a log.
      #
      #: (Array[String]) -> Array[String]
      def refused_writes(denied)
        logs = Dir.glob("{,*.}log", base: folder).map { |name| Log.new(path(name)).recent }
        RefusedWrites.in([*denied, *logs].join("\n"), inside: File.dirname(folder))
      end

      #: (String) -> String
      def path(name) = File.join(folder, name)
    end
  end
end
