# frozen_string_literal: true

module Paceline
  module Knobs
    # Which malloc the app uses: the system's, or a library that is preloaded.
    class Allocator < Knob
      # For each allocator: the library's file name, and its Debian package.
      LIBRARIES = {
        "jemalloc" => %w[libjemalloc libjemalloc2],
        "tcmalloc" => %w[libtcmalloc_minimal libtcmalloc-minimal4],
        "mimalloc" => %w[libmimalloc libmimalloc2.0]
      }.freeze #: Hash[String, Array[String]]
      FOLDERS = %w[
        /usr/lib/*-linux-* /usr/lib64 /usr/lib /usr/local/lib /opt/homebrew/lib
      ].freeze #: Array[String]
      VARIABLE = RUBY_PLATFORM.include?("darwin") ? "DYLD_INSERT_LIBRARIES" : "LD_PRELOAD"

      # @rbs @path: String?

      #: () -> Array[String]
      def self.choices = ["glibc", *LIBRARIES.keys]

      #: () -> bool
      def self.for_commands? = true

      # The path of an allocator's library, if it is installed. A name such as `.so.4` comes first:
      # it outlasts the package's updates, and `tune` gives it to be pasted.
      #
      #: (String) -> String?
      def self.find(allocator)
        folders = ENV["LD_LIBRARY_PATH"].to_s.split(":") + FOLDERS
        name = LIBRARIES.fetch(allocator).first
        patterns = folders.map { |folder| "#{folder}/#{name}.{so.[0-9],so*,dylib}" }
        ::Dir.glob(patterns).find { |path| File.file?(path) }
      end

      # Replaces an allocator that is already preloaded, as in Rails' Docker image.
      #
      #: (Sandbox::Launch) -> void
      def apply(launch)
        others = launch.env[VARIABLE].to_s.split(/[ :]/).grep_v(Regexp.union(LIBRARIES.keys))
        launch.env[VARIABLE] = [library, *others].compact.join(":")
      end

      #: (Sandbox::Launch) -> String?
      def objection(launch)
        return if value == "glibc"

        found = library
        if found&.match?(/[ :]/)
          "its path holds a space or a colon, which the loader cannot take. Copy it elsewhere."
        elsif !found && @path
          "there is no file #{@path}. Check the path."
        elsif !found
          package = LIBRARIES.fetch(value).last
          "#{value} is not installed. " \
            "Install it (apt-get install #{package}), or give the library's path."
        end
      end

      #: (Knob::facts) -> String?
      def mismatch(observed)
        loaded = observed["libraries"]
        return "only Linux shows which allocator is loaded. Leave this knob out here." unless loaded

        file = library&.then { |path| File.realpath(path) }
        if file && !loaded.include?(file)
          return "#{library} did not load. Check that it is a library for this machine."
        end

        other = (loaded.grep(/lib(#{Regexp.union(LIBRARIES.keys)})/o) - [file]).first
        "#{other} is loaded#{" too" if library}. Use a Ruby that was built without it." if other
      end

      private

      #: (String, String) -> String
      def read(value, base)
        return one_of(value, Allocator.choices) unless value.match?(%r{/|\.so|\.dylib})

        @path = File.expand_path(value, base)
        value
      end

      #: () -> String?
      def library
        return Allocator.find(value) if LIBRARIES.key?(value)

        path = @path
        File.realpath(path) if path && File.file?(path)
      end
    end
  end
end
