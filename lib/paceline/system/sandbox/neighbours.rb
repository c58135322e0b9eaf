# frozen_string_literal: true

module Paceline
  module Sandbox
    # What an app needs from beside its folder, as in a repository of several
    # projects. These are copied like the app, never linked: it may write to them.
    class Neighbours
      # The files that load the app, and a relative path in one of them.
      LOADERS = "{Gemfile,gems.rb,config.ru,Rakefile,package.json,config/*.rb,config/{initializers,environments}/*.rb}"
      RELATIVE = %r{["':](\.\./[^"'#\n]+)}

      # @rbs @app: String

      #: (String) -> void
      def initialize(app)
        @app = app
      end

      # The folders and files to copy, the outer ones first. `named` are the user's own.
      #
      #: (Array[String]) -> Array[String]
      def to_copy(named)
        gems = TextFile.peek(File.join(@app, "Gemfile.lock")).scan(/^PATH\r?\n  remote: (\.\..*?)\r?$/).flatten
        paths = (named + gems).map { |path| File.expand_path(path, @app) } + mentioned
        paths.select { |path| File.exist?(path) && !within?(path, @app) }.uniq.sort_by(&:size)
      end

      # The folder of the installed gems, if the app's config puts it outside. It is only read.
      #
      #: (String?) -> String?
      def bundle(variable)
        path = TextFile.peek(File.join(@app, ".bundle/config"))[/^BUNDLE_PATH: *["']?([^"'\r\n]+)/, 1] || variable
        File.expand_path(path, @app) if path&.start_with?("../")
      end

      private

      # For a path into a neighbour, the whole of that neighbour.
      #
      #: () -> Array[String]
      def mentioned
        Dir.glob(LOADERS, base: @app).flat_map do |file|
          TextFile.peek(File.join(@app, file)).scrub.scan(RELATIVE).flatten.filter_map do |relative|
            path = File.expand_path(relative, File.dirname(File.join(@app, file)))
            next if within?(@app, path) || Dir.glob("#{File.basename(path)}{,.rb}", File::FNM_DOTMATCH, base: File.dirname(path)).empty?

            path = File.dirname(path) until within?(@app, File.dirname(path))
            File.exist?(path) ? path : "#{path}.rb"
          end
        end
      end

      #: (String, String) -> bool
      def within?(path, folder) = "#{path}/".start_with?(File.join(folder, ""))
    end
  end
end
