# frozen_string_literal: true

module Paceline
  module Sandbox
    # The same questions as ProcessTree, answered by `ps` where there is no /proc.
    # That is too slow to ask after each request, so the answer is kept a while,
    # and work after a response goes unseen.
    class PsTree
      FRESH = 1.0

      # @rbs @roots: Array[Integer]
      # @rbs @rows: Array[Array[String]]
      # @rbs @read_at: Float

      #: (*Integer) -> void
      def initialize(*roots)
        @roots = roots
        @rows = []
        @read_at = -Float::INFINITY
      end

      #: (Integer) -> void
      def adopt(pid)
        @roots << pid
        @read_at = -Float::INFINITY
      end

      #: () -> Array[Integer]
      def pids = rows(0).map { |row| row.fetch(0).to_i }

      #: () -> Float
      def cpu_seconds
        rows(FRESH).sum(0.0) { |row| row.fetch(3).split(":").reduce(0.0) { |total, part| total * 60 + part.to_f } }
      end

      #: () -> bool
      def busy? = false

      # The resident size, which counts a shared page once for each process.
      #
      #: () -> Float
      def memory_mb = rows(0).sum { |row| row.fetch(2).to_i } / 1024.0

      #: () -> void
      def close = @rows.clear

      private

      #: (Numeric) -> Array[Array[String]]
      def rows(age)
        return @rows if Clock.now - @read_at < age

        @read_at = Clock.now
        all = IO.popen(%w[ps -A -o pid= -o ppid= -o rss= -o time=], &:readlines).map(&:split)
        @rows = @roots.flat_map { |root| family(all, root.to_s) }
      end

      #: (Array[Array[String]], String) -> Array[Array[String]]
      def family(all, pid)
        all.select { |row| row[0] == pid } + all.select { |row| row[1] == pid }.flat_map { |row| family(all, row.fetch(0)) }
      end
    end
  end
end
