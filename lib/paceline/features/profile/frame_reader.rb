# frozen_string_literal: true

require "pathname"

module Paceline
  module Profile
    # Turns a profiler's name and path for a method into a Frame. The frame is the same in every
    # boot, in every copy of the app, and in every version of a gem or of Ruby.
    class FrameReader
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

      #: (Sandbox::Channel::message) -> void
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
        return Frame.new(name, file, [line.to_i, 1].max, origin) unless name.match?(TEMPLATE)

        Frame.new("(template) #{file.split("/").last(2).join("/")}", file, 1, origin)
      end

      private

      #: (String?) -> String
      def text(value) = Utf8.scrub(value.to_s)

      #: (String) -> String
      def folder(path) = File.join(text(path), "")

      # A path's short form and its origin. A file outside the gems and Ruby counts as the app's.
      #
      #: (String) -> [String, String]
      def place(path)
        gem, inside = path.delete_prefix(@root).match(GEM)&.captures
        return ["#{gem}/#{inside}", gem] if gem

        home, gem = @gems.find { |dir, _| path.start_with?(dir) }
        return ["#{gem}/#{path.delete_prefix(home)}", gem] if home && gem

        library = @ruby.find { |dir| path.start_with?(dir) }
        if library
          return ["ruby/#{path.delete_prefix(library).sub(RUBY_FOLDER, "")}", Frame::RUBY]
        end
        return [path.delete_prefix("./"), Frame::APP] unless path.start_with?(@box)

        [Pathname(path).relative_path_from(Pathname(@root)).to_s, Frame::APP]
      end
    end
  end
end
