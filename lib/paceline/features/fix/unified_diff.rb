# frozen_string_literal: true

module Paceline
  module Fix
    # Edits as a patch, which `git apply` and `patch -p1` take in the app's folder.
    class UnifiedDiff
      CONTEXT = 3

      # A password in a URL, or a long mix of letters and digits in a string.
      SECRET = %r{://[^\s/]*@|["'][^"']*?(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16}}i

      # `old` lines from the index `start` become the `new` ones.
      Change = Struct.new(
        :start, #: Integer
        :old, #: Array[String]
        :new #: Array[String]
      )

      # @rbs @source: Source
      # @rbs @edits: Array[Edit]
      # @rbs @others: Array[Edit]
      # @rbs @lines: Array[String]

      # The context stops before the lines of the `others`, so that those edits can come first.
      #
      #: (Array[Edit], ?others: Array[Edit]) -> String
      def self.of(edits, others: [])
        files = edits.group_by(&:path).sort_by(&:first)
        files.map { |path, own| new(own, others.select { |edit| edit.path == path }).to_s }.join
      end

      # True if a line may hold a password.
      #
      #: (String) -> bool
      def self.secret?(line) = line.match?(SECRET) || (Secrets.name?(line) && line.match?(/["']/))

      #: (Array[Edit], Array[Edit]) -> void
      def initialize(edits, others)
        @source = edits.fetch(0).source
        @edits = edits.sort_by(&:from)
        @others = others
        @lines = @source.text.lines
      end

      #: () -> String
      def to_s
        shift = 0
        groups = changes.slice_when { |one, later| span(one).end < span(later).begin }
        hunks = groups.map do |group|
          text = hunk(group, shift)
          shift += group.sum { |change| change.new.size - change.old.size }
          text
        end
        old = @source.new? ? File::NULL : "a/#{name}"
        "--- #{old}\n+++ b/#{name}\n#{hunks.join}"
      end

      private

      # A tab tells where a name with a space ends.
      #
      #: () -> String
      def name = @source.path.include?(" ") ? "#{@source.path}\t" : @source.path

      #: () -> Array[Change]
      def changes
        groups = @edits.slice_when { |one, later| @source.line_at(one.to) < later.lines.begin }
        groups.map { |edits| change(edits) }
      end

      # The lines that differ once these edits are made.
      #
      #: (Array[Edit]) -> Change
      def change(edits)
        after = Edit.apply(edits).lines
        start = edits.fetch(0).lines.begin - 1
        old = @lines[start...@source.line_at(edits.fetch(-1).to)].to_a
        new = after[start, old.size + after.size - @lines.size].to_a
        head = alike(old, new)
        tail = alike(old.drop(head).reverse, new.drop(head).reverse)
        Change.new(start + head, old[head...old.size - tail].to_a, new[head...new.size - tail].to_a)
      end

      #: (Array[String], Array[String]) -> Integer
      def alike(one, other) = one.zip(other).take_while { |left, right| left == right }.size

      # The indexes of a change's lines with their context.
      #
      #: (Change) -> Range[Integer]
      def span(change)
        finish = change.start + change.old.size
        above = context((change.start - 1).downto(0).first(CONTEXT))
        below = context((finish...@lines.size).first(CONTEXT))
        (change.start - above)...(finish + below)
      end

      # Git needs one line on each side.
      #
      #: (Array[Integer]) -> Integer
      def context(indexes)
        free = indexes.take_while do |index|
          edited = @others.any? { |edit| edit.lines.cover?(index + 1) }
          !edited && !UnifiedDiff.secret?(@lines.fetch(index))
        end
        [free.size, indexes.first(1).size].max.to_i
      end

      #: (Array[Change], Integer) -> String
      def hunk(changes, shift)
        from = done = span(changes.fetch(0)).begin
        body = changes.flat_map do |change|
          kept = marked(" ", @lines[done...change.start].to_a)
          done = change.start + change.old.size
          kept + marked("-", change.old) + marked("+", change.new)
        end
        body += marked(" ", @lines[done...span(changes.fetch(-1)).end].to_a)
        old = range(from, body.count { |line| !line.start_with?("+") })
        new = range(from + shift, body.count { |line| !line.start_with?("-") })
        "@@ -#{old} +#{new} @@\n#{body.join}"
      end

      #: (Integer, Integer) -> String
      def range(index, size) = "#{size.zero? ? index : index + 1},#{size}"

      #: (String, Array[String]) -> Array[String]
      def marked(sign, lines)
        lines.map do |line|
          line.end_with?("\n") ? "#{sign}#{line}" : "#{sign}#{line}\n\\ No newline at end of file\n"
        end
      end
    end
  end
end
