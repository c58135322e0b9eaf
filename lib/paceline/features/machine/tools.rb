# frozen_string_literal: true

require "shellwords"

module Paceline
  module Machine
    # The Rubies, allocators, servers and profilers that are installed.
    class Tools
      SERVER_GEMS = %w[puma falcon pitchfork unicorn thin].freeze #: Array[String]
      PROFILER_GEMS = %w[vernier stackprof ruby-prof].freeze #: Array[String]

      # Each with the names of its program, and the command that installs it.
      PROGRAMS = {
        "passenger" => [%w[passenger-config], "sudo apt-get install passenger"],
        "nginx" => [%w[nginx], "sudo apt-get install nginx-light"],
        "apache" => [%w[apache2 httpd], "sudo apt-get install apache2 libapache2-mod-xsendfile"],
        "thruster" => [%w[thrust], "gem install thruster"],
        "perf" => [%w[perf], "sudo apt-get install linux-perf"]
      }.freeze #: Hash[String, [Array[String], String]]

      #: () -> Hash[String, Array[Finding]]
      def topics
        {
          "Rubies" => rubies,
          "Allocators" => Knobs::Allocator::LIBRARIES.keys.map { |name| allocator(name) },
          "Servers" => servers,
          "Profilers" => PROFILER_GEMS.map { |name| gem_named(name) } + [program("perf")]
        }
      end

      private

      #: () -> Array[Finding]
      def servers
        programs = PROGRAMS.keys - ["perf"]
        SERVER_GEMS.map { |name| gem_named(name) } + programs.map { |name| program(name) }
      end

      #: () -> Array[Finding]
      def rubies
        Sandbox::Rubies.installed.sort.map do |version, path|
          jits = Sandbox::Ruby.at(path, "/").jits
          described = jits.empty? ? "no JIT" : jits.join(" and ")
          Finding.new(version, :ok, "#{path}, #{described}", nil, nil)
        rescue Error
          reason = "It does not start. See why, and install it again."
          Finding.new(version, :warning, path, reason, "#{Shellwords.escape(path)} -v")
        end
      end

      #: (String) -> Finding
      def allocator(name)
        package = Knobs::Allocator::LIBRARIES.fetch(name).last
        found(name, Knobs::Allocator.find(name), "sudo apt-get install #{package}")
      end

      #: (String) -> Finding
      def program(name)
        names, remedy = PROGRAMS.fetch(name)
        found(name, names.filter_map { |one| Sandbox::Executable.find(one) }.first, remedy)
      end

      #: (String) -> Finding
      def gem_named(name)
        versions = installed_versions(name)
        return Finding.new(name, :ok, versions.join(", "), nil, nil) if versions.any?

        Finding.new(name, :note, "not installed; Paceline fetches it when it is needed", nil, nil)
      end

      # Under Bundler, RubyGems would show only the gems of Paceline's own bundle.
      #
      #: (String) -> Array[String]
      def installed_versions(name)
        folders = (Gem.path | Gem.default_path).map { |home| File.join(home, "specifications") }
        files = folders.flat_map { |folder| Dir.glob("#{name}-[0-9]*.gemspec", base: folder) }
        versions = files.filter_map { |file| file.delete_prefix(name)[/\d+(\.\d+)*/] }
        versions.uniq.sort_by { |version| version.split(".").map(&:to_i) }
      end

      #: (String, String?, String) -> Finding
      def found(name, path, remedy)
        return Finding.new(name, :ok, path, nil, nil) if path

        Finding.new(name, :note, "not installed", nil, remedy)
      end
    end
  end
end
