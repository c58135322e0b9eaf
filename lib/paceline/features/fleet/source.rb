# frozen_string_literal: true

require "pathname"

module Paceline
  module Fleet
    # How the code reaches a node: from a git remote, or as an archive that Nomad fetches.
    # With the kind "installed", the node already has it.
    class Source
      # @rbs @kind: String
      # @rbs @root: String
      # @rbs @repository: Sandbox::Repository?

      # `dir` is the folder that is measured.
      #
      #: (String, String) -> void
      def initialize(kind, dir)
        @kind = kind
        unless %w[git installed].include?(kind) || artifact
          raise InputError.new("--source: `#{kind}` is not a kind of source.", code: :bad_value,
            flag: "--source", remedy: "Write git, installed, or the URL of an archive.")
        end

        @repository = (repository(dir) if kind == "git")
        @root = File.realpath(@repository&.top || dir)
      end

      # The address for Nomad's `artifact`.
      #
      #: () -> String?
      def artifact = (@kind if @kind.match?(%r{\A\w+(://|::)}))

      # The command with its paths as a node has them. Its folder is relative to the code's root.
      #
      #: (Run::Invocation) -> Run::Invocation
      def relocate(typed)
        return typed if @kind == "installed"

        here = File.realpath(typed.dir)
        base = inside?(here) ? here : @root
        move = ->(path) { relative(File.realpath(path, here), base) } #: ^(String) -> String
        argument = typed.argument.is_a?(String) ? move.call(typed.argument) : typed.argument
        flags = typed.flags.merge({"config" => typed.flags["config"]&.then(&move)}.compact)
        Run::Invocation.new(typed.name, argument, flags, relative(base, @root))
      end

      # Pins each ref to its commit, because a branch may move during the run.
      #
      #: (Array[Plan::Variant]) -> PinnedCommits?
      def commits(variants)
        repository = @repository
        return unless repository

        refs = variants.map { |variant| variant.knobs.grep(Knobs::Ref).first&.value || "." }
        check_clean(repository) if refs.include?(".")
        names = (refs - ["."]).map { |ref| ref.sub(/[~^].*/m, "") }.uniq - %w[HEAD @]
        PinnedCommits.new({
          "url" => remote_url(repository), "head" => repository.commit("HEAD"),
          "refs" => names.to_h { |name| [name, repository.commit(name)] }
        })
      end

      private

      #: (String) -> Sandbox::Repository
      def repository(dir)
        Sandbox::Repository.new(dir)
      rescue InputError
        raise InputError.new("#{dir} is in no git repository, so the nodes cannot fetch it.",
          code: :no_repository, file: dir,
          remedy: "Give --source with the URL of an archive of it, " \
            "or --source installed if they have it at this path.")
      end

      #: (String) -> bool
      def inside?(path) = File.join(path, "").start_with?(File.join(@root, ""))

      #: (String, String) -> String
      def relative(path, base)
        return Pathname.new(path).relative_path_from(base).to_s if inside?(path)

        raise InputError.new("#{path} is outside #{@root}, which is all that the nodes get.",
          code: :not_pushed, file: path, remedy: "Move it in there.")
      end

      #: (Sandbox::Repository) -> void
      def check_clean(repository)
        status = repository.git.run("status", "--porcelain", "--untracked-files=all")
        changed = status.lines(chomp: true).select do |line|
          !line.start_with?("??") || line.match?(Run::Tree::SOURCE)
        end
        return if changed.empty?

        raise InputError.new("The nodes get only what is committed, and #{changed.fetch(0)[3..]} " \
          "is not.", code: :not_pushed,
          remedy: "Commit and push it, or give --source with the URL of an archive.")
      end

      # Anyone who may read a job can see this URL, so its credentials are removed.
      #
      #: (Sandbox::Repository) -> String
      def remote_url(repository)
        name = repository.remote
        unless name
          raise InputError.new("#{@root} has no git remote for the nodes to fetch from.",
            code: :not_pushed, file: @root, remedy: "Add one, or give --source.")
        end

        configured = repository.git.run("remote", "get-url", name).chomp
        url = configured.sub(%r{\A(https?://)[^/@]*@}, "\\1")
        url.include?(":") ? url : File.expand_path(url, @root)
      end
    end
  end
end
