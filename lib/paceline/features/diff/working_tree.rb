# frozen_string_literal: true

module Paceline
  module Diff
    # The state of a checkout's files at one moment, to tell what was saved since.
    class WorkingTree
      # Tests, documents, what a running app writes, and the temporary files of editors.
      NOT_CODE = %r{
        \A(test|spec|docs?|log|tmp|storage|coverage|\.github|\.paceline)/ | \A[^/]+\.md\z |
        (\.sw[a-p]|~)\z | (\A|/)(\.?\#[^/]*|4913)\z
      }x

      # Files that git often ignores, and that an app reads when it boots.
      SETTINGS = %w[.env .env.* config/**/*.{yml,rb,key} paceline.{yml,yaml}].freeze #: Array[String]

      # By path from the app's folder: the size and the times of the file.
      attr_reader :stamps #: Hash[String, [Integer, Time, Time]]

      # `also` has more files to watch, and `except` a folder not to watch.
      #
      #: (String, Sandbox::Repository, ?also: Array[String], ?except: String?) -> void
      def initialize(dir, repository, also: [], except: nil)
        listed = repository.git.run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        paths = listed.b.split("\0").map { |path| File.join(repository.top, Utf8.from(path)) }
        paths += Dir.glob(SETTINGS, base: dir).map { |path| File.join(dir, path) } + also
        paths.reject! { |path| path.start_with?("#{except}/") } if except
        @stamps = {}
        paths.each { |path| add(path.delete_prefix("#{dir}/"), path) }
      end

      # The files that were added, changed or removed. Those outside the app have absolute paths.
      #
      #: (WorkingTree) -> Array[String]
      def changed_since(earlier)
        (stamps.keys | earlier.stamps.keys).reject { |path| stamps[path] == earlier.stamps[path] }
      end

      private

      #: (String, String) -> void
      def add(name, path)
        return if name.scrub.match?(NOT_CODE)

        stat = File.stat(path)
        stamps[name] = [stat.size, stat.mtime, stat.ctime]
      rescue SystemCallError
        nil
      end
    end
  end
end
