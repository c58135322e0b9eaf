# frozen_string_literal: true

require "json"
require "shellwords"

module Paceline
  module Tune
    # The recommended settings, ready to paste.
    class Snippets
      PACKAGES = Knobs::Allocator::LIBRARIES.transform_values(&:last).freeze #: Hash[String, String]
      DOTENV_NOTE = "# For Foreman or Compose. " \
        "Ruby reads these as it starts, so the dotenv gem is too late."

      # These size a web server. Job workers have settings of their own.
      WEB_VARIABLES = %w[WEB_CONCURRENCY RAILS_MAX_THREADS].freeze #: Array[String]

      # @rbs @knobs: Hash[String, String]
      # @rbs @variables: Hash[String, String]
      # @rbs @unset: Array[String]
      # @rbs @server: String?

      # A variable that is nil has to be unset. `server` is nil for a command.
      #
      #: (Hash[String, String], Hash[String, String?], String?) -> void
      def initialize(knobs, variables, server)
        @knobs = knobs
        variables = variables.except(*WEB_VARIABLES) if Servers::Jobs::System.kinds[server.to_s]
        @variables = variables.compact
        @unset = variables.keys - @variables.keys
        @server = server
      end

      # By title.
      #
      #: () -> Hash[String, String]
      def to_h
        all = {"shell" => shell, ".env" => dotenv, "Dockerfile" => dockerfile, "Kamal" => kamal,
               **server_config, "config/application.rb" => rails}
        all.reject { |_, lines| lines.empty? }.transform_values { |lines| lines.join("\n") }
      end

      private

      #: () -> Array[String]
      def shell
        exports = @variables.map { |name, value| "export #{name}=#{quote(value)}" }
        exports + @unset.map { |name| "unset #{name}" }
      end

      #: () -> Array[String]
      def dotenv
        lines = @variables.map { |name, value| "#{name}=#{quote(value)}" } + removals
        lines.empty? ? [] : [DOTENV_NOTE, *lines]
      end

      #: () -> Array[String]
      def dockerfile
        package = PACKAGES[@knobs["allocator"].to_s]
        install = "RUN apt-get update -qq && apt-get install --no-install-recommends -y #{package}"
        lines = @variables.map do |name, value|
          "ENV #{name}=#{JSON.generate(value).gsub("$") { "\\$" }}"
        end
        [(install if package), *lines, *removals].compact
      end

      #: () -> Array[String]
      def kamal
        lines = @variables.map { |name, value| "    #{name}: #{JSON.generate(value)}" }
        lines.empty? ? removals : ["env:", "  clear:", *lines, *removals]
      end

      #: () -> Array[String]
      def removals = @unset.map { |name| "# Remove #{name}." }

      # Of the web servers, only Puma's config is written out. Others have their own names for
      # these settings.
      #
      #: () -> Hash[String, Array[String]]
      def server_config
        return {"config/puma.rb" => puma} if @server == "puma"

        jobs = Servers::Jobs::System.kinds[@server.to_s]
        return jobs.config(@knobs["workers"]&.to_i, @knobs["threads"]&.to_i) if jobs

        lines = @knobs.slice(*Change::SERVER_KNOBS).map { |name, value| "# #{name}: #{value}" }
        {"#{@server}'s config" => lines}
      end

      #: () -> Array[String]
      def puma
        workers, threads = @knobs.values_at("workers", "threads")
        [
          ("workers #{workers}" if workers),
          ("threads #{threads}, #{threads}" if threads),
          ("preload_app!" if @knobs["preload"] == "on"),
          ("before_fork { Process.warmup }" if @knobs["warmup"] == "on")
        ].compact
      end

      #: () -> Array[String]
      def rails = (@server && @knobs["jit"] == "off") ? ["config.yjit = false"] : []

      #: (String) -> String
      def quote(value)
        return value if value.match?(%r{\A[\w./:=-]+\z})

        value.include?("'") ? Shellwords.escape(value) : "'#{value}'"
      end
    end
  end
end
