# frozen_string_literal: true

require "fileutils"

module Paceline
  module Sandbox
    # The git repository that an app is in. Paceline only reads it: a commit's files are written
    # through a separate index, with no worktree, hook or checkout.
    class Repository
      # Ignored files that are built from the code, so they belong to one commit only.
      BUILT = %r{
        (\A|/)(public/(assets|packs|vite)[^/]*|app/assets/builds|tmp|log|\.paceline|coverage)(/|\z)
      }x
      PACKAGE_LOCKS = %w[
        package.json package-lock.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb
      ].freeze #: Array[String]

      # How `git ls-tree` starts the line of a submodule.
      SUBMODULE = /\A160000 /

      # The repository's root folder.
      attr_reader :top #: String
      attr_reader :git #: Git

      # @rbs @dir: String

      #: (String) -> void
      def initialize(dir)
        top = Git.new(dir).run?("rev-parse", "--show-toplevel")
        unless top
          raise InputError.new("#{dir} is in no git repository that you own, so it has no refs.",
            code: :no_repository, file: dir,
            remedy: "If the checkout is another user's, trust it with " \
              "`git config --global --add safe.directory PATH`. " \
              "Without git, compare folders with the `dir` knob.")
        end

        @dir = dir
        @top = top.chomp
        @git = Git.new(@top)
      end

      # The commit that a branch, tag or other name stands for.
      #
      #: (String) -> String
      def commit(ref)
        found = commit?(ref)
        return found if found

        raise InputError.new("#{top} has no ref `#{ref}`.", code: :not_found,
          remedy: "#{Spelling.hint(ref, recent_refs)} If it is only on the remote, " \
            "run `git fetch`.")
      end

      #: (String) -> String?
      def commit?(ref)
        git.run?("rev-parse", "--verify", "--quiet", "--end-of-options", "#{ref}^{commit}")&.chomp
      end

      # The name of the main remote, if there is one.
      #
      #: () -> String?
      def remote
        names = git.run("remote").split
        names.include?("origin") ? "origin" : names.first
      end

      # True if older commits were left out of the clone.
      #
      #: () -> bool
      def shallow? = git.run("rev-parse", "--is-shallow-repository").start_with?("true")

      # Writes the commit's files into a new folder, with links to the ignored files that an app
      # needs, such as its keys and its data. Returns the app's folder in there.
      #
      #: (String, String) -> String
      def export(commit, target)
        write_tree(commit, target)
        ignored_paths.grep_v(BUILT).each { |path| link(path.delete_suffix("/"), target) }
        target + @dir.delete_prefix(top)
      end

      # Submodules that have been fetched are written too, each at its own commit.
      #
      #: (String, String) -> void
      def write_tree(commit, target)
        FileUtils.mkdir_p(target)
        index = "#{target}.index"
        exporter = Git.new(top, env: {"GIT_INDEX_FILE" => index})
        exporter.run("read-tree", "--no-sparse-checkout", commit)
        exporter.run("checkout-index", "--all", "--force", "--prefix=#{target}/")
        FileUtils.rm_f(index)
        write_submodules(commit, target)
      end

      private

      #: () -> Array[String]
      def recent_refs
        options = ["--sort=-committerdate", "--count=20", "--format=%(refname:short)"]
        git.run("for-each-ref", *options).split
      end

      #: () -> Array[String]
      def ignored_paths
        options = %w[-z --others --ignored --exclude-standard --directory]
        git.run("ls-files", *options).split("\0")
      end

      #: (String, String) -> void
      def write_submodules(commit, target)
        git.run("ls-tree", "-r", "-z", commit).split("\0").grep(SUBMODULE).each do |entry|
          head, _, path = entry.partition("\t")
          source = File.join(top, path)
          next unless File.exist?(File.join(source, ".git"))

          Repository.new(source).write_tree(head.split.fetch(2), File.join(target, path))
        end
      end

      #: (String, String) -> void
      def link(path, target)
        original = File.join(top, path)
        place = File.join(target, path)
        return if other_packages?(original, place) || File.symlink?(place)
        return unless in_real_folder?(place, target)

        if !File.exist?(place)
          File.symlink(original, place)
        elsif File.directory?(original) && File.directory?(place)
          Dir.each_child(original) { |name| link("#{path}/#{name}", target) }
        end
      end

      # Writing below a link would write into the user's tree.
      #
      #: (String, String) -> bool
      def in_real_folder?(place, target)
        parent = File.dirname(place)
        return false unless File.directory?(parent)

        "#{File.realpath(parent)}/".start_with?("#{File.realpath(target)}/")
      end

      # A commit can use the installed node_modules only if it asks for the same packages.
      #
      #: (String, String) -> bool
      def other_packages?(original, place)
        File.basename(original) == "node_modules" && locks_beside(original) != locks_beside(place)
      end

      #: (String) -> Array[String]
      def locks_beside(path)
        PACKAGE_LOCKS.map { |name| TextFile.peek(File.join(File.dirname(path), name)) }
      end
    end
  end
end
