# frozen_string_literal: true

require "fileutils"
require "json"
require "socket"
require "time"

module Paceline
  module Run
    # Writes a run folder as the experiment goes. Free text passes the secrets' filter.
    class Writer
      HOME = ".paceline/runs"
      FREE_TEXT = %w[message first_failure notes command commands prepare setup build database].freeze #: Array[String]

      attr_reader :dir #: String
      attr_reader :secrets #: Secrets

      # What run.json holds, before the filter.
      attr_reader :head #: Hash[String, untyped]

      # @rbs @lock: Lock

      # A new folder under .paceline, which keeps itself out of git. Where the
      # current folder is read-only, it goes into Paceline's cache.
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
        File.join(home, "#{Time.now.strftime("%Y%m%d-%H%M%S")}-#{Random.bytes(2).unpack1("H*")}")
      end

      # With `again`, it goes on with the run that is there.
      #
      #: (String, Secrets, ?again: bool) -> void
      def initialize(dir, secrets, again: false)
        @dir = File.expand_path(dir)
        @secrets = secrets
        if !again && File.directory?(@dir) && !Dir.empty?(@dir)
          raise InputError, "#{@dir} is not empty, and a run needs a folder of its own. Name a new one with --out."
        end

        FileUtils.mkdir_p(File.join(@dir, "rounds"))
        @lock = Lock.new(@dir)
        @head = again ? Folder.read_json(File.join(@dir, "run.json")) : {}
      rescue SystemCallError => error
        raise InputError, "Cannot make the run folder #{@dir}: #{Error.reason(error)}. " \
          "Name another with --out."
      end

      #: (String, Hash[String, untyped]) -> void
      def begin(command, plan)
        amend("format" => Folder::FORMAT, "paceline" => VERSION, "command" => command, "started_at" => Time.now.iso8601,
          "plan" => plan, "host" => Host::Facts.to_h, "hostname" => Socket.gethostname, "notes" => [], "ending" => nil)
      end

      # Keeps the command that `flags` came from, and the shell's words for it.
      #
      #: (Hash[String, untyped], ?seed: Integer?) -> void
      def remember(flags, seed: nil)
        typed = flags["invocation"] or return
        invocation = Invocation.from(typed).without_secrets(@secrets).with({"seed" => seed&.to_s}.compact)
        amend("invocation" => invocation.to_h, "repeat" => invocation.to_s)
      end

      # Adds warnings, each a code and a message, to those that the run has.
      #
      #: (Array[Array[String]]) -> void
      def note(notes) = amend("notes" => head["notes"].to_a | notes)

      # Lets another writer have the run.
      #
      #: () -> void
      def close = @lock.release

      # Adds to run.json.
      #
      #: (Hash[String, untyped]) -> void
      def amend(values)
        write_json(File.join(dir, "run.json"), @head.merge!(values))
      end

      #: (Integer, ?Symbol) -> RoundWriter
      def round(index, kind = :timed) = RoundWriter.new(round_dir(index, kind), self)

      #: (Integer, ?Symbol) -> String
      def round_dir(index, kind = :timed) = File.join(dir, "rounds", format("%s%04d", Folder.prefix(kind), index))

      # The values as a reader of the run would find them.
      #
      #: (Hash[String, untyped]) -> Hash[String, untyped]
      def as_stored(values) = JSON.parse(JSON.generate(scrub(values, nil)))

      # The file appears whole or not at all.
      #
      #: (String, Hash[String, untyped]) -> void
      def write_json(path, values)
        File.write("#{path}.part", "#{JSON.pretty_generate(scrub(values, nil))}\n")
        File.rename("#{path}.part", path)
      end

      private

      # Only free text is filtered: a password such as `off` must not rewrite a fact.
      # An invocation has had its secrets taken out already.
      #
      #: (untyped, untyped) -> untyped
      def scrub(value, key)
        return value.to_h { |name, text| [@secrets.scrub(name), @secrets.scrub(text)] } if key == "processes" && value.is_a?(Hash)

        case value
        when Hash then value.to_h { |name, inner| [name, (name == "invocation") ? inner : scrub(inner, name)] }
        when Array then value.map { |inner| scrub(inner, key) }
        when String then FREE_TEXT.include?(key) ? @secrets.scrub(value) : value.scrub
        else value
        end
      end
    end
  end
end
