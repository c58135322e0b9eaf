# frozen_string_literal: true

module Paceline
  module Sandbox
    # How a variant's processes are to be started. Knobs change it.
    class Launch
      PROBE = File.expand_path("../probe", __dir__.to_s)

      # What Bundler leaves behind for the bundle that Paceline itself runs in.
      OUR_BUNDLE = /\A(BUNDLE_(GEMFILE|LOCKFILE|BIN_PATH)|BUNDLER_(VERSION|SETUP|ORIG_.*))\z/

      attr_accessor :dir #: String
      attr_accessor :workers #: Integer?
      attr_accessor :threads #: Integer?
      attr_reader :env #: Hash[String, String]
      attr_reader :rubyopt #: Array[String]

      # Settings for the probe.
      attr_reader :probe #: Hash[String, untyped]

      # @rbs @rubies: Hash[String, Ruby]

      # The user's environment, without what running Paceline added to it.
      #
      #: () -> Hash[String, String]
      def self.user_env
        env = (defined?(Bundler.original_env) ? Bundler.original_env : ENV.to_h).reject { |name, _| name.match?(OUR_BUNDLE) }
        env["RUBYOPT"] &&= env.fetch("RUBYOPT").split.grep_v(%r{\A-r.*bundler/setup}).join(" ")
        return env.compact unless env["RBENV_VERSION"] && env["RBENV_DIR"]

        # rbenv pins the Ruby that it chose for Paceline; the app's own .ruby-version should decide.
        folders = env["PATH"].to_s.split(":").grep_v(%r{/rbenv/versions/|/\.rbenv/versions/})
        env.compact.except("RBENV_DIR").merge("PATH" => folders.join(":"))
      end

      #: (String, Hash[String, String]) -> void
      def initialize(dir, env)
        @dir = dir
        @env = env
        @rubyopt = env["RUBYOPT"].to_s.split
        @probe = {}
        @rubies = {}
      end

      #: () -> Ruby
      def ruby = (@rubies[dir] ||= Ruby.in(dir, Launch.user_env))

      # The whole environment, with the probe reading its settings from a file. A
      # path in RUBYOPT cannot hold a space, so the probe is found through RUBYLIB.
      #
      #: (String) -> Hash[String, String]
      def environment(probe_file)
        env.merge(
          "PATH" => [File.dirname(ruby.path), env["PATH"]].compact.join(":"),
          "RUBYLIB" => [env["RUBYLIB"], PROBE].compact.reject(&:empty?).join(":"),
          "RUBYOPT" => ["-rpaceline_probe", *rubyopt].join(" "),
          "PACELINE_PROBE" => probe_file
        )
      end
    end
  end
end
