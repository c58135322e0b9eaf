# frozen_string_literal: true

module Paceline
  module Sandbox
    # How a variant's processes are to be started. Knobs change it.
    class Launch
      PROBE = File.expand_path("../../probe", __dir__.to_s)

      # The variables that Bundler sets for Paceline's own bundle.
      OUR_BUNDLE = /\A(BUNDLE_(GEMFILE|LOCKFILE|BIN_PATH)|BUNDLER_(VERSION|SETUP|ORIG_.*))\z/

      attr_accessor :dir #: String

      # The git ref that `dir` was exported from, and its commit.
      attr_accessor :ref #: String?
      attr_accessor :commit #: String?

      # True if the working tree is compared with refs. It then runs as they do.
      attr_accessor :working_tree #: bool?

      attr_accessor :server #: String
      attr_accessor :workers #: Integer?
      attr_accessor :threads #: Integer?
      attr_accessor :preload #: bool?
      attr_accessor :proxy #: String
      attr_accessor :database #: String?

      # How many WebSockets the scenario keeps open.
      attr_accessor :websockets #: Integer

      # The `command:` of paceline.yml, which starts a server of the user's choosing.
      attr_accessor :command #: String?

      # A change that is made to each copy of `dir`.
      attr_accessor :patch #: Patch?

      attr_writer :install_gems #: bool

      attr_reader :env #: Hash[String, String]
      attr_reader :rubyopt #: Array[String]

      # Gems that the overlay adds if the bundle lacks them.
      attr_reader :gems #: Array[String]

      # The version or the absolute path that each gem is pinned to.
      attr_reader :pins #: Hash[String, String]

      # By table, the factor that its rows are multiplied by. The empty name is for all others.
      attr_reader :rows #: Hash[String, Integer]

      # Settings for the probe.
      attr_reader :probe #: Channel::message

      # @rbs @home: String
      # @rbs @base_env: Hash[String, String]
      # @rbs @rubies: Hash[String, Ruby]
      # @rbs @chosen_ruby: Ruby?

      # The user's environment, without what running Paceline added to it.
      #
      #: () -> Hash[String, String]
      def self.user_env
        original = defined?(Bundler.original_env) ? Bundler.original_env : ENV.to_h
        env = original.reject { |name, _| name.match?(OUR_BUNDLE) }
        env["RUBYOPT"] &&= env.fetch("RUBYOPT").split.grep_v(%r{\A-r.*bundler/setup}).join(" ")
        return env.compact unless env["RBENV_VERSION"] && env["RBENV_DIR"]

        # rbenv pins the Ruby that it chose for Paceline. The app's .ruby-version should decide.
        folders = env["PATH"].to_s.split(":").grep_v(%r{/rbenv/versions/|/\.rbenv/versions/})
        env.compact.except("RBENV_DIR", "RBENV_VERSION").merge("PATH" => folders.join(":"))
      end

      #: (String, Hash[String, String]) -> void
      def initialize(dir, env)
        @home = @dir = dir
        @base_env = env.dup
        @env = env
        @server = "puma"
        @proxy = "none"
        @websockets = 0
        @install_gems = false
        @rubyopt = env["RUBYOPT"].to_s.split
        @gems = %w[puma rack]
        @pins = {}
        @rows = {}
        @probe = {}
        @rubies = {}
      end

      # The name of its checkout in messages.
      #
      #: () -> String
      def label = ref ? "the ref #{ref}" : dir

      # All refs run on the Ruby of the working tree, so that the code is all that differs.
      #
      #: () -> Ruby
      def ruby = @chosen_ruby || usual_ruby

      # Another Ruby must not see the gems that were compiled for the usual one.
      #
      #: (Ruby) -> void
      def ruby=(ruby)
        @chosen_ruby = ruby
        %w[GEM_HOME GEM_PATH GEM_ROOT].each { |name| env.delete(name) } if other_ruby?
      end

      #: () -> bool
      def ruby_chosen? = !@chosen_ruby.nil?

      #: () -> bool
      def other_ruby? = ruby.path != usual_ruby.path

      # True if Paceline installs the gems that are missing, into its cache. The user's own
      # `bundle install` does not cover another commit, Ruby or gem version.
      #
      #: () -> bool
      def install_gems? = @install_gems || !commit.nil? || other_ruby? || pins.any?

      #: () -> bool
      def multiplied? = rows.values.any? { |factor| factor > 1 }

      # Variants with the same key can share what is prepared.
      #
      #: () -> Array[Object?]
      def key = [dir, ruby.path, gems.sort, pins, database, early_patch&.path, (rows if multiplied?)]

      # A patch that may change the gems, the schema or the assets is made before those are
      # prepared. Any other is made to a copy of what was prepared without it.
      #
      #: () -> Patch?
      def early_patch = (patch unless patch&.code_only?)

      #: () -> Patch?
      def late_patch = (patch if patch&.code_only?)

      # The variables that knobs have set.
      #
      #: () -> Hash[String, String]
      def own_variables = env.reject { |name, value| @base_env[name] == value }

      # The environment for tools, such as Bundler, that run without the probe.
      #
      #: () -> Hash[String, String]
      def plain_environment
        path = [File.dirname(ruby.path), env["PATH"]].compact.join(":")
        env.except("RUBYOPT").merge("PATH" => path)
      end

      # The whole environment, with the probe reading its settings from a file.
      #
      #: (String) -> Hash[String, String]
      def environment(probe_file) = plain_environment.merge(probe_variables(probe_file, rubyopt))

      # A path in RUBYOPT cannot hold a space, so the probe is found through RUBYLIB.
      #
      #: (String, Array[String]) -> Hash[String, String]
      def probe_variables(probe_file, flags)
        {
          "RUBYLIB" => [env["RUBYLIB"], PROBE].compact.reject(&:empty?).join(":"),
          "RUBYOPT" => ["-rpaceline_probe", *flags].join(" "),
          "PACELINE_PROBE" => probe_file
        }
      end

      private

      #: () -> Ruby
      def usual_ruby
        folder = commit ? @home : dir
        @rubies[folder] ||= Ruby.at("ruby", folder)
      end
    end
  end
end
