# frozen_string_literal: true

module Paceline
  module Sandbox
    # A patch file. Git applies it, to a plain folder and never through a repository.
    class Patch
      # The user's own settings must not change what is applied.
      APPLY = %w[
        -c core.autocrlf=false -c apply.ignoreWhitespace=no apply --whitespace=nowarn
      ].freeze #: Array[String]

      attr_reader :path #: String

      # How many folders to drop from the start of its paths.
      attr_reader :strip #: Integer

      # @rbs @code: Regexp?
      # @rbs @files: Array[String]?

      # `code` matches the files that only a boot reads.
      #
      #: (String, ?strip: Integer, ?code: Regexp?) -> void
      def initialize(path, strip: 1, code: nil)
        @path = path
        @strip = strip
        @code = code
      end

      # Those that it adds, changes or removes. Git lists a renamed file by its new name only.
      #
      #: () -> Array[String]
      def files
        @files ||= [%w[--numstat], %w[--numstat --reverse]].flat_map do |flags|
          rows = git(File.dirname(path), *flags, "-z").output.to_s.split("\0")
          rows.map { |row| row.split("\t", 3).fetch(2) }
        end.uniq
      end

      #: () -> bool
      def code_only?
        code = @code
        !code.nil? && files.all?(code)
      end

      # Why it does not fit the folder, or nil if it does. Nothing is written.
      #
      #: (String) -> String?
      def misfit(dir) = complaint(git(dir, "--check"))

      # The files get the same time in each copy, as Bootsnap knows a file by its time.
      #
      #: (String) -> void
      def apply(dir)
        problem = complaint(git(dir))
        raise Error.new("The patch does not apply: #{problem}", code: :bad_file) if problem

        time = File.mtime(path)
        written = files.map { |file| File.join(dir, file) }.select { |file| File.file?(file) }
        written.each { |file| File.lutime(time, time, file) }
      end

      private

      #: (String, *String) -> Git::Result
      def git(dir, *flags)
        Git.new(dir, env: {"GIT_DIR" => File::NULL}).attempt(*APPLY, "-p#{strip}", *flags, path)
      end

      #: (Git::Result) -> String?
      def complaint(result)
        return if result.output

        first = result.errors.lines(chomp: true).grep(/\A(error|fatal): /).first
        "#{first.to_s.sub(/\A\w+: /, "").delete_suffix(".")}."
      end
    end
  end
end
