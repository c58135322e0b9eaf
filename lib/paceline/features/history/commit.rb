# frozen_string_literal: true

module Paceline
  module History
    Commit = Struct.new(
      :id, #: String
      :tree, #: String
      :time, #: Integer
      :parents, #: Array[String]
      :title #: String
    )

    # What Paceline needs to know of a git commit.
    class Commit
      FIELDS = "--format=%H%x00%T%x00%ct%x00%P%x00%s"

      # The commits that `git rev-list` gives for these arguments, the oldest first.
      #
      #: (Sandbox::Repository, *String) -> Array[Commit]
      def self.list(repository, *arguments)
        output = repository.git.run("rev-list", "--topo-order", FIELDS, *arguments, "--")
        output.lines(chomp: true).grep(/\0/).reverse.map do |line|
          id, tree, time, parents, title = line.split("\0", 5)
          new(id.to_s, tree.to_s, time.to_i, parents.to_s.split, title.to_s)
        end
      end

      #: (Sandbox::Repository, String) -> Commit
      def self.find(repository, ref)
        list(repository, "--max-count=1", repository.commit(ref)).fetch(0)
      end

      # The main line of `A..B`, with A at its start, or all of it up to a single ref.
      #
      #: (Sandbox::Repository, String) -> Array[Commit]
      def self.range(repository, text)
        from, dots, to = text.partition(/\.\.\.?/)
        return list(repository, "--first-parent", repository.commit(text)) if dots.empty?

        path(repository, from.empty? ? "HEAD" : from, to.empty? ? "HEAD" : to)
      end

      # One line of commits from one to another, with both. It follows first parents if it can.
      #
      #: (Sandbox::Repository, String, String) -> Array[Commit]
      def self.path(repository, from, to)
        first = find(repository, from)
        last = find(repository, to)
        later = list(repository, "--ancestry-path", last.id, "^#{first.id}")
        by_id = [first, *later].to_h { |commit| [commit.id, commit] }
        raise no_ancestor(repository, from, to) unless by_id.key?(last.id)

        line = [last]
        until line.fetch(-1).id == first.id
          line << by_id.values_at(*line.fetch(-1).parents).compact.fetch(0)
        end
        line.reverse
      end

      #: (Sandbox::Repository, String, String) -> InputError
      def self.no_ancestor(repository, from, to)
        remedy = if repository.shallow?
          "This clone is shallow: run `git fetch --unshallow`."
        else
          "Give the older one first. If the history was rewritten, name a commit of the new one."
        end
        InputError.new("`#{from}` is no ancestor of `#{to}`.", code: :bad_usage, remedy: remedy)
      end
      private_class_method :no_ancestor

      #: (String) -> String
      def self.short(id) = id[0, 10].to_s

      def short = Commit.short(id) #: String
    end
  end
end
