# frozen_string_literal: true

require "active_support/core_ext/file/atomic"
require "fileutils"
require "json"
require "securerandom"
require "socket"
require "time"

module Paceline
  module Run
    # Writes a run folder as the experiment goes. Secrets are masked in all free text.
    class Writer
      HOME = ".paceline/runs"
      FREE_TEXT = %w[
        message reason complaint first_failure notes command commands prepare setup build database
      ].freeze #: Array[String]

      attr_reader :dir #: String
      attr_reader :secrets #: Secrets

      # @rbs @lock: Lock
      # @rbs @json: Record::json

      # The name for a new run under .paceline, which git is told to ignore. If the current
      # folder is read-only, the run goes into Paceline's cache.
      #
      #: (?String) -> String
      def self.default_dir(place = HOME)
        home = begin
          FileUtils.mkdir_p(place)
          File.write(".paceline/.gitignore", "*\n")
          File.expand_path(place)
        rescue SystemCallError
          File.join(Sandbox::Workspace.cache, File.basename(place))
        end
        File.join(home, "#{Time.now.strftime("%Y%m%d-%H%M%S")}-#{SecureRandom.hex(2)}")
      end

      # With `again`, it continues the run that is in the folder.
      #
      #: (String, Secrets, ?again: bool) -> void
      def initialize(dir, secrets, again: false)
        @dir = File.expand_path(dir)
        @secrets = secrets
        if !again && File.directory?(@dir) && !Dir.empty?(@dir)
          raise InputError.new("#{@dir} is not empty, and a run needs a folder of its own.",
            code: :already_exists, file: @dir, remedy: "Name a new one with --out.")
        end

        FileUtils.mkdir_p(File.join(@dir, "rounds"))
        @lock = Lock.new(@dir)
        @json = again ? Record.read_json(File.join(@dir, "run.json")) : {}
      rescue SystemCallError => error
        raise InputError.new("Cannot make the run folder #{@dir}: #{Error.reason(error)}.",
          code: :cannot_write, file: @dir, remedy: "Name another with --out.")
      end

      # What run.json holds now, before secrets are masked.
      def head = Head.new(@json) #: Head

      #: (String, Record::json) -> void
      def begin(command, plan)
        amend(
          "format" => Head::FORMAT, "paceline" => VERSION, "command" => command,
          "started_at" => Time.now.iso8601, "plan" => plan, "host" => Host::Facts.to_h,
          "hostname" => Socket.gethostname, "notes" => [], "ending" => nil
        )
      end

      #: (Ending) -> void
      def finish(ending) = amend("ending" => ending.to_h)

      # Stores the command line, so that it can be run again.
      #
      #: (Invocation, ?seed: Integer?) -> void
      def remember(typed, seed: nil)
        invocation = typed.without_secrets(@secrets)
        invocation = invocation.with("seed" => seed.to_s) if seed
        amend("invocation" => invocation.to_h, "repeat" => invocation.to_s)
      end

      # Adds warnings, each a code and a message, to those that the run has.
      #
      #: (Array[Array[String]]) -> void
      def note(notes) = amend("notes" => head.notes | notes)

      # Releases the run for another writer.
      #
      #: () -> void
      def close = @lock.release

      # Adds keys to run.json, or replaces them.
      #
      #: (Record::json) -> void
      def amend(values)
        @json = @json.merge(values)
        write_json(File.join(dir, "run.json"), @json)
      end

      #: (Record::json) -> void
      def amend_plan(values) = amend("plan" => head.plan.to_h.merge(values))

      #: (Record::json) -> void
      def amend_settings(values) = amend_plan("settings" => head.plan.settings.to_h.merge(values))

      #: (Integer, ?Symbol) -> RoundWriter
      def round(index, kind = :timed) = RoundWriter.new(round_dir(index, kind), self)

      #: (Integer, ?Symbol) -> String
      def round_dir(index, kind = :timed)
        File.join(dir, "rounds", format("%s%04d", Folder.prefix(kind), index))
      end

      # The values as a reader of the run would find them.
      #
      #: (Record::json) -> Record::json
      def as_stored(values) = JSON.parse(JSON.generate(scrub(values, "")))

      # The file appears whole or not at all.
      #
      #: (String, Record::json) -> void
      def write_json(path, values)
        json = JSON.pretty_generate(scrub(values, ""))
        File.atomic_write(path) { |file| file.puts(json) }
      end

      private

      # Only free text is masked, because a password such as `off` must not rewrite a fact.
      # The secrets of an invocation were taken out already.
      #
      #: (untyped, String) -> untyped
      def scrub(value, key)
        if key == "processes" && value.is_a?(Hash)
          return value.to_h { |name, text| [@secrets.scrub(name), @secrets.scrub(text)] }
        end

        case value
        when Hash
          value.to_h { |name, inner| [name, (name == "invocation") ? inner : scrub(inner, name)] }
        when Array then value.map { |inner| scrub(inner, key) }
        when String then FREE_TEXT.include?(key) ? @secrets.scrub(value) : value.scrub
        else value
        end
      end
    end
  end
end
