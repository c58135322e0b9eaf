# frozen_string_literal: true

require "pathname"

module Paceline
  module Profile
    # Turns what a profiler calls a method into a frame that is the same in every
    # boot, copy of the app, and version of a gem or of Ruby.
    class Sources
      IN_C = /\A(<cfunc>|<internal:|\(eval|\z)/
      GEM = %r{(?:\A|.*/)gems/([^/]+?)-(?:\d[^/]*|\h{12})/(.+)}
      RUBY_FOLDER = %r{\A((site|vendor)_ruby/)?(\d+\.\d+\.\d+[^/]*/)?}
      INNER = /\A(?:(?:block|rescue|ensure) (?:\(\d+ levels\) )?in )+(?!<)/
      LEVELS = / \(\d+ levels\)/
      ADDRESS = /:0x\h+/

      # Rails compiles a template to a method with two numbers that differ from boot to boot.
      TEMPLATE = /(?:\A|[# ])_\w+_\d+_\d+\z/

      # @rbs @root: String
      # @rbs @box: String
      # @rbs @gems: Hash[String, String]
      # @rbs @ruby: Array[String]
      # @rbs @places: Hash[String, [String, String]]

      #: (Hash[String, untyped]) -> void
      def initialize(recording)
        @root = folder(recording.fetch("root"))
        @box = @root[%r{\A.*/paceline-[^/]+/\w+/tree/}] || @root
        @gems = recording.fetch("gems").transform_keys { |path| folder(path) }
          .reject { |path, _| path.start_with?(@root) || @root.start_with?(path) }
        @ruby = recording.fetch("ruby").reject(&:empty?).map { |path| folder(path) }
        @places = {}
      end

      #: (String?, String?, Integer?) -> Frame
      def frame(label, path, line)
        name = text(label).sub(INNER, "").sub(LEVELS, "").gsub(ADDRESS, "")
        source = text(path)
        return Frame.new(name) if source.match?(IN_C)

        file, origin = @places.fetch(source) { @places[source] = place(source) }
        return Frame.new("(template) #{file.split("/").last(2).join("/")}", file, 1, origin) if name.match?(TEMPLATE)

        Frame.new(name, file, [line.to_i, 1].max, origin)
      end

      private

      #: (String?) -> String
      def text(value) = Utf8.scrub(value.to_s)

      #: (String) -> String
      def folder(path) = File.join(text(path), "")

      # A file that is neither a gem's nor Ruby's is the user's own, wherever it lies.
      #
      #: (String) -> [String, String]
      def place(path)
        gem, inside = path.delete_prefix(@root).match(GEM)&.captures
        return ["#{gem}/#{inside}", gem] if gem

        home, gem = @gems.find { |dir, _| path.start_with?(dir) }
        return ["#{gem}/#{path.delete_prefix(home)}", gem] if home && gem

        library = @ruby.find { |dir| path.start_with?(dir) }
        return ["ruby/#{path.delete_prefix(library).sub(RUBY_FOLDER, "")}", Frame::RUBY] if library

        [path.start_with?(@box) ? Pathname(path).relative_path_from(Pathname(@root)).to_s : path.delete_prefix("./"), Frame::APP]
      end
    end
  end
end
