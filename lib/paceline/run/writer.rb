# frozen_string_literal: true

require "fileutils"
require "json"
require "time"

module Paceline
  module Run
    # Writes a run folder as the experiment goes. All text passes the secrets' filter.
    class Writer
      HOME = ".paceline/runs"

      attr_reader :dir #: String

      # @rbs @secrets: Secrets
      # @rbs @head: Hash[String, untyped]

      # A new folder under .paceline, which keeps itself out of git. Where the
      # current folder is read-only, it goes into Paceline's cache.
      #
      #: () -> String
      def self.default_dir
        home = begin
          FileUtils.mkdir_p(HOME)
          File.write(".paceline/.gitignore", "*\n")
          File.expand_path(HOME)
        rescue SystemCallError
          File.join(Sandbox::Workspace.cache, "runs")
        end
        File.join(home, "#{Time.now.strftime("%Y%m%d-%H%M%S")}-#{Random.bytes(2).unpack1("H*")}")
      end

      #: (String, Secrets) -> void
      def initialize(dir, secrets)
        @dir = File.expand_path(dir)
        @secrets = secrets
        @head = {}
        if File.directory?(@dir) && !Dir.empty?(@dir)
          raise InputError, "#{@dir} is not empty, and a run needs a folder of its own. Name a new one with --out."
        end

        FileUtils.mkdir_p(File.join(@dir, "rounds"))
      rescue SystemCallError => error
        raise InputError, "Cannot make the run folder #{@dir}: #{Error.reason(error)}. " \
          "Name another with --out."
      end

      #: (String, Hash[String, untyped]) -> void
      def begin(command, plan)
        amend("format" => Folder::FORMAT, "paceline" => VERSION, "command" => command, "started_at" => Time.now.iso8601,
          "plan" => plan, "host" => Host::Facts.to_h, "notes" => [], "ending" => nil)
      end

      # Adds to run.json.
      #
      #: (Hash[String, untyped]) -> void
      def amend(values)
        write_json(File.join(dir, "run.json"), @head.merge!(values))
      end

      #: (Integer, ?Symbol) -> RoundWriter
      def round(index, kind = :timed) = RoundWriter.new(File.join(dir, "rounds", format("%s%04d", Folder.prefix(kind), index)), self)

      # The file appears whole or not at all.
      #
      #: (String, Hash[String, untyped]) -> void
      def write_json(path, values)
        File.write("#{path}.part", "#{JSON.pretty_generate(scrub(values, nil))}\n")
        File.rename("#{path}.part", path)
      end

      private

      # Only free text is filtered: a password such as `off` must not rewrite a fact.
      #
      #: (untyped, untyped) -> untyped
      def scrub(value, key)
        case value
        when Hash then value.to_h { |name, inner| [name, scrub(inner, name)] }
        when Array then value.map { |inner| scrub(inner, key) }
        when String then %w[message first_failure notes command commands prepare setup build database].include?(key) ? @secrets.scrub(value) : value.scrub
        else value
        end
      end
    end
  end
end
