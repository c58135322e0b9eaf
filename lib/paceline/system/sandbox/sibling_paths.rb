# frozen_string_literal: true

module Paceline
  module Sandbox
    # Finds what an app needs from outside its folder, as in a repository with several projects.
    # These paths are copied and never linked, because the app may write to them.
    class SiblingPaths
      # The files that load the app, and may name a path outside it.
      LOADERS = "{Gemfile,gems.rb,config.ru,Rakefile,package.json," \
        "config/*.rb,config/{initializers,environments}/*.rb}"
      RELATIVE_PATH = %r{["':](\.\./[^"'#\n]+)}
      LOCKED_PATH = /^PATH\r?\n  remote: (\.\..*?)\r?$/
      BUNDLE_PATH = /^BUNDLE_PATH: *["']?([^"'\r\n]+)/

      # @rbs @app: String

      #: (String) -> void
      def initialize(app)
        @app = app
      end

      # The folders and files to copy, the outer ones first. `named` are those that the user lists.
      #
      #: (Array[String]) -> Array[String]
      def to_copy(named)
        gems = read("Gemfile.lock").scan(LOCKED_PATH).flatten
        paths = (named + gems).map { |path| File.expand_path(path, @app) } + mentioned
        paths.select { |path| File.exist?(path) && !within?(path, @app) }.uniq.sort_by(&:size)
      end

      # The folder of the installed gems, if it is outside the app. The app only reads it.
      #
      #: (String?) -> String?
      def bundle(variable)
        path = read(".bundle/config")[BUNDLE_PATH, 1] || variable
        File.expand_path(path, @app) if path&.start_with?("../")
      end

      private

      #: (String) -> String
      def read(file) = TextFile.peek(File.join(@app, file))

      #: () -> Array[String]
      def mentioned
        Dir.glob(LOADERS, base: @app).flat_map do |file|
          folder = File.dirname(File.join(@app, file))
          relatives = read(file).scan(RELATIVE_PATH).flatten
          relatives.filter_map { |relative| sibling_with(File.expand_path(relative, folder)) }
        end
      end

      # For a path inside another project, the whole project. A `require` leaves out ".rb".
      #
      #: (String) -> String?
      def sibling_with(path)
        folder, name = File.split(path)
        found = Dir.glob("#{name}{,.rb}", File::FNM_DOTMATCH, base: folder)
        return if within?(@app, path) || found.empty?

        path = File.dirname(path) until within?(@app, File.dirname(path))
        File.exist?(path) ? path : "#{path}.rb"
      end

      #: (String, String) -> bool
      def within?(path, folder) = "#{path}/".start_with?(File.join(folder, ""))
    end
  end
end
