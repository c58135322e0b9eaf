# frozen_string_literal: true

require "fileutils"
require "open3"

module Paceline
  module Sandbox
    # The git repository that an app is in. It is only ever read: a commit's files
    # come out through an index of their own, with no worktree, hook or checkout.
    class Repository
      # What is ignored because it is built from the code, and so belongs to one commit.
      BUILT = %r{(\A|/)(public/(assets|packs|vite)[^/]*|app/assets/builds|tmp|log|\.paceline|coverage)(/|\z)}
      PACKAGE_LOCKS = %w[package.json package-lock.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb].freeze #: Array[String]

      attr_reader :top #: String

      # @rbs @dir: String

      #: (String) -> void
      def initialize(dir)
        @dir = @top = dir
        @top = git?("rev-parse", "--show-toplevel")&.chomp ||
          raise(InputError, "#{dir} is in no git repository that you own, so it has no refs. Compare folders with the `dir` knob.")
      end

      # The commit that a branch, tag or other name stands for.
      #
      #: (String) -> String
      def commit(ref)
        found = commit?(ref)
        return found if found

        names = git("for-each-ref", "--sort=-committerdate", "--count=20", "--format=%(refname:short)").split
        raise InputError, "#{top} has no ref `#{ref}`. #{Spelling.hint(ref, names)} If it is only on the remote, run `git fetch`."
      end

      #: (String) -> String?
      def commit?(ref) = git?("rev-parse", "--verify", "--quiet", "--end-of-options", "#{ref}^{commit}")&.chomp

      # Whether older commits were left out when it was cloned.
      #
      #: () -> bool
      def shallow? = git("rev-parse", "--is-shallow-repository").start_with?("true")

      # Writes the commit's files into a new folder, with links to the ignored files
      # that an app needs, such as its keys and its data. The app's folder in there.
      #
      #: (String, String) -> String
      def export(commit, target)
        write_tree(commit, target)
        git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory").split("\0").each do |path|
          link(path.delete_suffix("/"), target) unless path.match?(BUILT)
        end
        target + @dir.delete_prefix(top)
      end

      # Submodules come too, at their own commits, where they have been fetched.
      #
      #: (String, String) -> void
      def write_tree(commit, target)
        FileUtils.mkdir_p(target)
        index = {"GIT_INDEX_FILE" => "#{target}.index"}
        git("read-tree", "--no-sparse-checkout", commit, env: index)
        git("checkout-index", "--all", "--force", "--prefix=#{target}/", env: index)
        FileUtils.rm_f(index.values)
        git("ls-tree", "-r", "-z", commit).split("\0").grep(/\A160000 /).each do |entry|
          head, _, path = entry.partition("\t")
          source = File.join(top, path)
          Repository.new(source).write_tree(head.split.fetch(2), File.join(target, path)) if File.exist?(File.join(source, ".git"))
        end
      end

      #: (*String, ?env: Hash[String, String]) -> String
      def git(*arguments, env: {})
        git?(*arguments, env: env) or raise Error, "`git #{arguments.first}` failed in #{top}. Check that it holds the whole commit."
      end

      #: (*String, ?env: Hash[String, String]) -> String?
      def git?(*arguments, env: {}) = attempt(*arguments, env: env).first

      # The output, or nil if the command failed, and its complaints.
      #
      #: (*String, ?env: Hash[String, String]) -> [String?, String]
      def attempt(*arguments, env: {})
        env = Launch.user_env.reject { |name, _| name.start_with?("GIT_") }.merge(env).merge("GIT_OPTIONAL_LOCKS" => "0")
        settings = %w[core.splitIndex=false core.fsmonitor=false core.hooksPath=/dev/null].flat_map { |setting| ["-c", setting] }
        output, errors, status = Open3.capture3(env, "git", "-C", top, *settings, *arguments, unsetenv_others: true)
        [(output.force_encoding(Encoding::UTF_8).scrub if status.success?), errors.force_encoding(Encoding::UTF_8).scrub]
      rescue Errno::ENOENT
        raise Error, "Refs need git, and there is none on the PATH. Install it."
      end

      private

      # Installed packages serve a commit only if it asks for the same ones.
      #
      #: (String, String) -> void
      def link(path, target)
        original = File.join(top, path)
        place = File.join(target, path)
        return if File.basename(path) == "node_modules" && !same_packages?(File.dirname(original), File.dirname(place))
        return if File.symlink?(place) || !File.directory?(File.dirname(place)) || linked_parent?(place, target)
        return File.symlink(original, place) unless File.exist?(place)

        Dir.each_child(original) { |name| link("#{path}/#{name}", target) } if File.directory?(original) && File.directory?(place)
      end

      # Writing below a link would write into the user's tree.
      #
      #: (String, String) -> bool
      def linked_parent?(place, target) = !"#{File.realpath(File.dirname(place))}/".start_with?("#{File.realpath(target)}/")

      #: (String, String) -> bool
      def same_packages?(one, other)
        PACKAGE_LOCKS.all? { |name| TextFile.peek(File.join(one, name)) == TextFile.peek(File.join(other, name)) }
      end
    end
  end
end
