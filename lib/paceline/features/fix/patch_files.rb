# frozen_string_literal: true

require "active_support/core_ext/file/atomic"
require "fileutils"
require "pathname"
require "tmpdir"

module Paceline
  module Fix
    # Makes candidates, whose patches are files in the workspace. What is measured is such a file,
    # so it is exactly what is handed over.
    class PatchFiles
      LARGEST_MB = 10
      MAKE_ONE = "Give a file from `git diff > FILE`."
      STALE = "It must fit the files as they are now. If you have applied it, undo that first."
      LINK = /^(\w+ file mode|new mode|index \S+) 1[26]0000\b/n

      # @rbs @plan: Plan::Experiment
      # @rbs @dir: String
      # @rbs @folder: String
      # @rbs @letter: String

      # By path: the content that the patches are for, or nil if there was no such file.
      # @rbs @originals: Hash[String, String?]

      # `dir` is the checkout, and `folder` is for the files.
      #
      #: (Plan::Experiment, String, String) -> void
      def initialize(plan, dir, folder)
        @plan = plan
        @dir = dir
        @folder = folder
        @letter = "a"
        @originals = {}
      end

      #: (Array[Proposal]) -> Array[Candidate]
      def written(proposals)
        proposals.map do |proposal|
          others = proposals.flat_map(&:edits) - proposal.edits
          candidate(proposal, patch(UnifiedDiff.of(proposal.edits, others: others), 1))
        end
      end

      # Someone else's patch. Raises unless it fits the checkout.
      #
      #: (String) -> Candidate
      def given(path)
        text = read(path)
        found = fitting(path, text)
        proposal = Proposal.new(title: File.basename(path), findings: [], edits: [], caveats: [],
          broad: !found.code_only?)
        made = candidate(proposal, found)
        made.outside = path if secret?(Utf8.scrub(text))
        made
      end

      # One candidate for all these, or nil if they change the same lines.
      #
      #: (Array[Candidate]) -> Candidate?
      def together(candidates)
        proposals = candidates.map(&:proposal)
        edits = Edit.merge(proposals.flat_map(&:edits))
        return if Edit.overlap?(edits)

        patches = candidates.map(&:patch)
        texts = edits.any? ? [UnifiedDiff.of(edits)] : patches.map { |one| File.binread(one.path) }
        strips = patches.map(&:strip).uniq
        all = patch(texts.join, strips.fetch(0))
        return if strips.size > 1 || all.misfit(copy_of(all.files))

        proposal = Proposal.new(title: "All patches", findings: proposals.flat_map(&:findings),
          edits: edits, caveats: [], broad: proposals.any?(&:broad))
        Candidate.new("patched", proposal, all)
      end

      # Changes the files in `dir`, unless one of them differs from what the patch was proven on.
      # Each file is replaced whole or not at all.
      #
      #: (Sandbox::Patch, String) -> void
      def apply(patch, dir)
        copy = copy_of(patch.files)
        patch.apply(copy)
        patch.files.each { |file| check_target(dir, file) }
        patch.files.each { |file| replace(File.join(dir, file), content(copy, file)) }
      rescue SystemCallError => error
        raise Error.new("Cannot change the checkout: #{Error.reason(error)}.", code: :cannot_write,
          remedy: "See what was changed with `git diff`. The patches are in the run folder.")
      end

      private

      #: (Proposal, Sandbox::Patch) -> Candidate
      def candidate(proposal, patch)
        patch.files.each { |file| @originals[file] = content(@dir, file) }
        made = Candidate.new("patch #{@letter}", proposal, patch)
        @letter = @letter.succ
        made
      end

      #: (String) -> bool
      def secret?(text)
        @plan.secrets.setting(text) != text || text.lines.any? { |line| UnifiedDiff.secret?(line) }
      end

      # A `build:` may read any file.
      #
      #: (String, Integer) -> Sandbox::Patch
      def patch(text, strip)
        path = File.join(Dir.mktmpdir("patch", @folder), "change.patch")
        File.binwrite(path, text)
        Sandbox::Patch.new(path, strip: strip, code: (Diff::Sides::CODE unless @plan.app.build))
      end

      # The bytes as they are, since a patch for a file with CRLF has those too.
      #
      #: (String) -> String
      def read(path)
        limit = LARGEST_MB << 20
        text = File.binread(path, limit + 1).to_s
        refuse(path, "is larger than the limit of #{LARGEST_MB} MB.") if text.size > limit
        refuse(path, "changes a link or a submodule.") if text.match?(LINK)
        text.end_with?("\n") ? text : "#{text}\n"
      rescue SystemCallError => error
        refuse(path, "cannot be read: #{Error.reason(error)}.")
      end

      # The paths of `git diff` start at the repository, which may be above the app.
      #
      #: (String, String) -> Sandbox::Patch
      def fitting(path, text)
        usual = patch(text, 1)
        refuse(path, "is no patch, or changes nothing.") if usual.files.empty?
        prefix = Sandbox::Git.new(@dir).run?("rev-parse", "--show-prefix").to_s.chomp
        inside = usual.files.all? { |file| file.start_with?(prefix) }
        tries = [(patch(text, 1 + prefix.count("/")) if inside), usual, patch(text, 0)].compact
        tries.reverse! unless text.match?(%r{^(diff --git "?|--- "?|\+\+\+ "?)[a-z]/}n)
        found = tries.find { |one| one.misfit(@dir).nil? }
        found || refuse(path, "does not apply to #{@dir}: #{tries.fetch(0).misfit(@dir)}", STALE)
      end

      #: (String, String, ?String) -> bot
      def refuse(path, problem, remedy = MAKE_ONE)
        raise InputError.new("#{path} #{problem}", code: :bad_file, file: path, flag: "--patch",
          remedy: remedy)
      end

      #: (String, String) -> String?
      def content(dir, file)
        path = File.join(dir, file)
        File.binread(path) if File.file?(path)
      end

      # A new folder with these files as they were.
      #
      #: (Array[String]) -> String
      def copy_of(files)
        copy = Dir.mktmpdir("copy", @folder)
        @originals.slice(*files).each do |file, text|
          FileUtils.mkdir_p(File.dirname(File.join(copy, file)))
          File.binwrite(File.join(copy, file), text) if text
        end
        copy
      end

      #: (String, String) -> void
      def check_target(dir, file)
        path = File.join(File.realpath(dir), file)
        nearest = Pathname(path).ascend.find { |one| one.exist? || one.symlink? }.to_s
        problem = if content(dir, file) != @originals[file]
          "has changed since it was measured"
        elsif !File.exist?(nearest) || File.realpath(nearest) != nearest
          "is behind a link"
        elsif !File.writable?(nearest) || (nearest == path && !File.writable?(File.dirname(path)))
          "cannot be written"
        end
        return unless problem

        raise Error.new("#{path} #{problem}, so nothing was applied.", code: :cannot_write,
          file: path, remedy: "Apply the patches from the run folder yourself, with `git apply`.")
      end

      #: (String, String?) -> void
      def replace(path, text)
        return FileUtils.rm_f(path) unless text

        FileUtils.mkdir_p(File.dirname(path))
        File.atomic_write(path) { |file| file.write(text) }
      end
    end
  end
end
