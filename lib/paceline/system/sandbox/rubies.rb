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
        # The newest interpreter of a version such as 3.4, or of a name such as jruby-9.4.
        #
        #: (String) -> String
        def find(wanted)
          name = wanted.delete_prefix("ruby-")
          matching = installed.select { |version, _| "#{version}.".start_with?("#{name}.") || version.start_with?("#{name}-") }
          return matching.fetch(name) if matching.key?(name) && name.count(".") == 2

          _, path = matching.max_by { |version, _| version.scan(/\d+/).flatten.map(&:to_i) }
          path or raise InputError, "Ruby #{wanted} is not installed; there #{found}. " \
            "Install it, as with `mise install ruby@#{name}` or `rbenv install #{name}`, or give the path of its `ruby`."
        end

        # Interpreters by version. Those on the PATH and in /usr/bin count too.
        #
        #: () -> Hash[String, String]
        def installed
          managed = MANAGERS.flat_map do |variable, default, inner|
            home = File.expand_path(inner, (variable && ENV[variable]) || default)
            Dir.glob("*/bin/ruby", base: home).map { |path| [path[%r{\A[^/]+}].to_s.delete_prefix("ruby-"), File.join(home, path)] }
          end #: Array[[String, String]]
          system = ["ruby", "/usr/bin/ruby"].filter_map do |program|
            Ruby.at(program, Dir.pwd).then { |ruby| [ruby.version, ruby.path] }
          rescue Error
            nil
          end #: Array[[String, String]]
          (system.reverse + managed).to_h
        end

        private

        #: () -> String
        def found = installed.then { |all| "#{(all.size == 1) ? "is only" : "are"} #{all.keys.sort.join(", ")}" }
      end
    end
  end
end
