# frozen_string_literal: true

require "open3"

module Paceline
  module Sandbox
    # An interpreter that subjects run on. It need not be the one Paceline runs on.
    class Ruby
      QUESTION = <<~RUBY
        require "rbconfig"
        jits = %w[YJIT ZJIT].select { |name| defined?(RubyVM) && RubyVM.const_defined?(name) }
        puts "", RbConfig.ruby, RUBY_VERSION, RUBY_PLATFORM, RUBY_ENGINE
        puts jits.join(" ").downcase + " ."
      RUBY

      attr_reader :path #: String
      attr_reader :version #: String
      attr_reader :platform #: String
      attr_reader :engine #: String
      attr_reader :jits #: Array[String]

      # The Ruby that `program` starts in a folder. A version manager may choose it by the folder.
      #
      #: (String, String) -> Ruby
      def self.at(program, dir)
        env = Launch.user_env.except("RUBYOPT", "RUBYLIB")
        command = ["--disable-gems", "-e", QUESTION]
        output, status = Open3.capture2e(env, program, *command, chdir: dir, unsetenv_others: true)
        answers = output.lines(chomp: true).last(5)
        return new(answers) if status.success? && answers.size == 5

        raise Error.new("`#{program}` does not run as a Ruby in #{dir}: #{output.strip[0, 400]}\n",
          code: :missing_program, remedy: "Install the Ruby that the app asks for.")
      rescue Errno::ENOENT, Errno::EACCES
        raise Error.new("There is no program `#{program}`.", code: :missing_program,
          remedy: "Add the folder of the app's Ruby to the PATH.")
      end

      #: (Array[String]) -> void
      def initialize(answers)
        @path = answers.fetch(0)
        @version = answers.fetch(1)
        @platform = answers.fetch(2)
        @engine = answers.fetch(3)
        @jits = answers.fetch(4).split - ["."]
      end

      #: (String) -> bool
      def at_least?(other) = Gem::Version.new(version) >= Gem::Version.new(other)

      # What it prints at start-up with -w, when only these variables are set.
      #
      #: (Hash[String, String]) -> String
      def warnings(env)
        Open3.capture2e(env, path, "-w", "--disable-gems", "-e", "", unsetenv_others: true).first
      end

      # A folder name for this Ruby's compiled gems.
      #
      #: () -> String
      def key = "#{version}-#{platform}-#{Seed.derive(path).to_s(36)[0, 6]}"

      #: () -> String
      def to_s = "Ruby #{version}"
    end
  end
end
