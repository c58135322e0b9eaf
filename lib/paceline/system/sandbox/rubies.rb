# frozen_string_literal: true

module Paceline
  module Sandbox
    # Finds the Rubies that version managers have installed.
    module Rubies
      # Each manager's variable, its default folder, and where its Rubies are in there.
      MANAGERS = [
        ["RBENV_ROOT", "~/.rbenv", "versions"], ["ASDF_DATA_DIR", "~/.asdf", "installs/ruby"],
        ["MISE_DATA_DIR", "~/.local/share/mise", "installs/ruby"], ["rvm_path", "~/.rvm", "rubies"],
        [nil, "/usr/local/rvm", "rubies"], [nil, "~", ".rubies"], [nil, "/opt", "rubies"]
      ].freeze #: Array[[String?, String, String]]

      class << self
        # The path of the newest Ruby for a version such as 3.4, or a name such as jruby-9.4.
        #
        #: (String) -> String
        def find(wanted)
          name = wanted.delete_prefix("ruby-")
          matching = installed.select do |version, _|
            "#{version}.".start_with?("#{name}.", "#{name}-")
          end
          return matching.fetch(name) if matching.key?(name) && name.count(".") == 2

          _, path = matching.max_by { |version, _| version.scan(/\d+/).flatten.map(&:to_i) }
          path or raise InputError.new("Ruby #{wanted} is not installed; there #{found}.",
            code: :missing_program,
            remedy: "Install it, as with `mise install ruby@#{name}` or `rbenv install #{name}`, " \
              "or give the path of its `ruby`.")
        end

        # The path of each Ruby, by version. A version manager's Ruby wins over the system's.
        #
        #: () -> Hash[String, String]
        def installed = (on_path + managed).to_h

        private

        #: () -> String
        def found
          versions = installed.keys.sort
          "#{versions.one? ? "is only" : "are"} #{versions.join(", ")}"
        end

        #: () -> Array[[String, String]]
        def managed
          MANAGERS.flat_map do |variable, default, inner|
            home = File.expand_path(inner, (variable && ENV[variable]) || default)
            Dir.glob("*/bin/ruby", base: home).map do |path|
              version = path.delete_suffix("/bin/ruby").delete_prefix("ruby-")
              [version, File.join(home, path)] #: [String, String]
            end
          end
        end

        #: () -> Array[[String, String]]
        def on_path
          ["/usr/bin/ruby", "ruby"].filter_map do |program|
            ruby = Ruby.at(program, Dir.pwd)
            [ruby.version, ruby.path] #: [String, String]
          rescue Error
            nil
          end
        end
      end
    end
  end
end
