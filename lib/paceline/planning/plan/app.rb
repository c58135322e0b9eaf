# frozen_string_literal: true

module Paceline
  module Plan
    # Where the app is, and how to get it and its data ready.
    class App
      KEYS = {
        "rails_env" => "The environment that the app runs in (default production)",
        "build" => "A command that runs once for each checkout, in its copy",
        "database" => "Where the data comes from: an environment or a URL",
        "database_server" => "Whether copies of the data stay on the original's server",
        "copies" => "A copy of the data for each round, one for each variant, or none",
        "setup" => "A command that runs once, on the copy of the data",
        "allow_hosts" => "Hosts that the app may connect to",
        "allow_writes" => "Folders outside its copy that the app may really change",
        "unconfined" => "Whether the app may run without the kernel's confinement",
        "host" => "The Host header",
        "leave_out" => "Paths in the app that need not be copied",
        "beside" => "Paths outside the app that must be copied too",
        "command" => "A server of your own, which listens on $HOST and $PORT",
        "processes" => "Job workers that run beside the app",
        "keep_template" => "Whether a large database's template is kept between runs"
      }.freeze #: Hash[String, String]
      COPIES = %w[fresh reuse read_only].freeze #: Array[String]

      attr_reader :dir #: String
      attr_reader :config_dir #: String
      attr_reader :rails_env #: String
      attr_reader :build #: String?
      attr_reader :database #: String?
      attr_reader :database_server #: String?
      attr_reader :copies #: String
      attr_reader :setup #: String?
      attr_reader :allow_hosts #: Array[String]
      attr_reader :allow_writes #: Array[String]?
      attr_reader :unconfined #: true?
      attr_reader :command #: String?
      attr_reader :host #: String?
      attr_reader :beside #: Array[String]
      attr_reader :leave_out #: Array[String]
      attr_reader :keep_template #: String

      # True for an app that the user has not run `bundle install` in, such as a bundled example.
      # Paceline then installs its missing gems. Only the caller sets this: it is no config key.
      attr_reader :install_gems #: bool

      # True if the app's own tests are the scenario. It then runs on its test database.
      attr_reader :for_tests #: bool

      # The commands that run beside each variant's server, by name.
      attr_reader :processes #: Hash[String, String]

      # `unconfined` is the flag, which wins over the key.
      #
      #: (String, String, Hash[String, Node], ?unconfined: bool?, ?install_gems: bool,
      #   ?for_tests: bool) -> void
      def initialize(dir, config_dir, keys, unconfined: nil, install_gems: false, for_tests: false)
        @for_tests = for_tests
        @install_gems = install_gems
        @dir = dir
        @config_dir = config_dir
        usual_env = for_tests ? "test" : "production"
        @rails_env = word(keys["rails_env"], /\A[\w-]+\z/, "production") || usual_env
        @host = word(keys["host"], /\A[\w.-]+(:\d+)?\z/, "www.example.com")
        @build = keys["build"]&.text
        @command = keys["command"]&.text
        @setup = keys["setup"]&.text
        @database = keys["database"]&.text
        @database_server = read_database_server(keys["database_server"])
        @copies = read_copies(keys["copies"])
        @allow_hosts = list(keys["allow_hosts"]) { |host| host_or_socket(host) }
        @allow_writes = keys["allow_writes"]&.items&.map { |node| read_folder(node) }.freeze
        @unconfined = (true if unconfined.nil? ? read_switch(keys["unconfined"]) : unconfined)
        @beside = list(keys["beside"]) { |path| path }
        @leave_out = list(keys["leave_out"]) { |path| path.delete_prefix("./").delete_suffix("/") }
        @keep_template = read_keep_template(keys["keep_template"])
        @processes = read_processes(keys["processes"]).freeze
        freeze
      end

      #: () -> Array[String]
      def commands = [build, setup, command, *processes.values].compact

      #: () -> Hash[String, untyped]
      def to_h
        shown = database&.then { |source| Stores::Config.shown(source) }
        {"dir" => dir}.merge(KEYS.to_h { |key, _| [key, public_send(key)] }, {"database" => shown})
      end

      private

      #: (Node, String) -> bot
      def refuse(node, valid)
        node.fail!("`#{node.text}` does not fit here.", remedy: "Write #{valid}.")
      end

      #: (Node?) { (String) -> String } -> Array[String]
      def list(node) = node&.items.to_a.map { |item| yield item.text }.freeze

      # A socket's path keeps its letter case.
      #
      #: (String) -> String
      def host_or_socket(text) = text.start_with?("/") ? text : text.downcase

      #: (Node?, Regexp, String) -> String?
      def word(node, pattern, example)
        return unless node

        node.text.match?(pattern) ? node.text : refuse(node, "a name like #{example}")
      end

      #: (Node?) -> String?
      def read_database_server(node)
        return if node.nil? || node.text == "auto"

        (node.text == "original") ? node.text : refuse(node, "auto or original")
      end

      #: (Node) -> String
      def read_folder(node)
        path = File.expand_path(node.text, node.folder)
        return path if File.exist?(path) && !node.text.empty?

        node.fail!("there is no folder `#{node.text}`.", remedy: "Make it first.")
      end

      #: (Node?) -> bool
      def read_switch(node)
        return false if node.nil? || %w[false no off].include?(node.text.downcase)

        %w[true yes on].include?(node.text.downcase) || refuse(node, "true or false")
      end

      #: (Node?) -> String
      def read_keep_template(node)
        return "auto" unless node

        answer = {"true" => "yes", "false" => "no"}.fetch(node.text.downcase, node.text.downcase)
        %w[auto yes no].include?(answer) ? answer : refuse(node, "auto, yes or no")
      end

      # A command in a list is its own name.
      #
      #: (Node?) -> Hash[String, String]
      def read_processes(node)
        return {} unless node

        commands = node.map? ? node.entries : node.items.to_h { |item| [item.text, item] }
        commands.transform_values do |command|
          next command.text unless command.text.strip.empty?

          command.fail!("a process needs a command, as in `jobs: bin/jobs`.")
        end
      end

      #: (Node?) -> String
      def read_copies(node)
        return "fresh" unless node

        mode = node.text.downcase.tr("- ", "_")
        return mode if COPIES.include?(mode)

        node.fail!("`#{node.text}` is no way to copy.", remedy: Spelling.hint(mode, COPIES))
      end
    end
  end
end
