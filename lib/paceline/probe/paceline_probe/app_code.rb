# frozen_string_literal: true

module PacelineProbe
  # Tells the app's own files from those of its gems, which may lie inside it.
  class AppCode
    OURS = File.expand_path("../..", __dir__.to_s) #: String
    FOREIGN = %r{
      \A(?:vendor/(?:bundle|cache|ruby)|\.bundle|bin|tmp)/ | \Aconfig\.ru\z |
      (?:\A|/)gems/[^/]+-[\d.]+[^/]*/
    }x

    # @rbs @root: String
    # @rbs @known: Hash[String?, String?]

    #: (?untyped) -> void
    def initialize(root = nil)
      root ||= ::Rails.root if defined?(::Rails.root)
      @root = File.join((root || Dir.pwd).to_s, "")
      @known = {}
    end

    # The path from the app's root, if the file is the app's own.
    #
    #: (String?) -> String?
    def relative(path)
      @known.fetch(path) do
        under_root = path&.start_with?(@root) && !path.start_with?("#{OURS}/")
        inside = path[@root.size, path.size] if path && under_root
        @known[path] = (inside.freeze if inside && inside !~ FOREIGN)
      end
    end

    # The app's files and lines among the frames, innermost first.
    #
    #: (Array[Thread::Backtrace::Location]) -> Array[[String, Integer]]
    def lines(frames)
      found = [] #: Array[[String, Integer]]
      frames.each do |frame|
        file = relative(frame.path)
        found << [file, frame.lineno] if file && frame.lineno > 0
      end
      found
    end
  end
end
