# frozen_string_literal: true

module Paceline
  module History
    # What Paceline needs to know of a git commit.
    class Commit
      attr_reader :id #: String
      attr_reader :tree #: String
      attr_reader :time #: Integer
      attr_reader :parents #: Array[String]
      attr_reader :title #: String

      # The commits that `git rev-list` gives for these arguments, the oldest first.
      #
      #: (Sandbox::Repository, *String) -> Array[Commit]
      def self.list(repository, *arguments)
        repository.git.run("rev-list", "--topo-order", "--format=%H%x00%T%x00%ct%x00%P%x00%s", *arguments, "--").lines(chomp: true)
          .grep(/\0/).reverse.map do |line|
            id, tree, time, parents, title = line.split("\0", 5)
            new(id.to_s, tree.to_s, time.to_i, parents.to_s.split, title.to_s)
          end
      end

      #: (Sandbox::Repository, String) -> Commit
      def self.find(repository, ref) = list(repository, "--max-count=1", repository.commit(ref)).fetch(0)

      # The main line of `A..B`, with A at its start, or all of it up to a single ref.
      #
      #: (Sandbox::Repository, String) -> Array[Commit]
      def self.range(repository, text)
        from, dots, to = text.partition(/\.\.\.?/)
        return list(repository, "--first-parent", repository.commit(text)) if dots.empty?

        first, last = [from, to].map { |ref| ref.empty? ? "HEAD" : ref }
        path(repository, first.to_s, last.to_s)
      end

      # One line of commits from one to another, with both. It keeps to first parents where those lead there.
      #
      #: (Sandbox::Repository, String, String) -> Array[Commit]
      def self.path(repository, from, to)
        first, last = find(repository, from), find(repository, to)
        between = [first, *list(repository, "--ancestry-path", last.id, "^#{first.id}")].to_h { |commit| [commit.id, commit] }
        unless between.key?(last.id)
          remedy = repository.shallow? ? "This clone is shallow: run `git fetch --unshallow`." : "Give the older one first. " \
            "If the history was rewritten, name a commit of the new one."
          raise InputError, "`#{from}` is no ancestor of `#{to}`. #{remedy}"
        end

        line = [between.fetch(last.id)]
        line << between.values_at(*line.fetch(-1).parents).compact.fetch(0) until line.fetch(-1).id == first.id
        line.reverse
      end

      #: (String, String, Integer, Array[String], String) -> void
      def initialize(id, tree, time, parents, title)
        @id = id
        @tree = tree
        @time = time
        @parents = parents
        @title = title
      end

      #: (String) -> String
      def self.short(id) = id[0, 10].to_s

      #: () -> String
      def short = Commit.short(id)
    end
  end
end
