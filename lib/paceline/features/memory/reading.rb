# frozen_string_literal: true

module Paceline
  module Memory
    # The memory of an app at one moment of a soak, summed over its workers, in bytes.
    class Reading
      SUMMED = %w[ruby slots pages malloc arena jit store].freeze #: Array[String]

      attr_reader :to_h #: Hash[String, untyped]

      # `heaps` has each worker's answer, and `pids` all of the app's processes.
      #
      #: (Array[Hash[String, untyped]], Array[Integer], requests: Integer, seconds: Float) -> Reading
      def self.take(heaps, pids, requests:, seconds:)
        workers = heaps.map { |heap| heap.fetch("pid") }
        pages = pids.map { |pid| Host::ProcFs.pages(pid) }
        sums = SUMMED.to_h { |key| [key, (heaps.sum { |heap| heap.fetch(key) } if heaps.all? { |heap| heap[key] })] }
        new({"requests" => requests, "seconds" => seconds.round(2), "workers" => workers.sort}.merge(
          sums, {"resident" => resident(workers), "others" => resident(pids - workers)},
          {"pss" => pages.sum { _1.pss.to_i }, "private" => pages.sum { _1.private.to_i },
           "shared" => pages.sum { _1.shared.to_i }}
        ))
      end

      # Anonymous pages, swapped or not. The PSS also grows as a worker writes to pages that it had shared.
      #
      #: (Array[Integer]) -> Integer
      def self.resident(pids)
        memories = pids.map { |pid| Host::ProcFs.memory(pid) }
        memories.sum { |memory| memory.anonymous.to_i + memory.swap.to_i }
      end

      #: (Hash[String, untyped]) -> void
      def initialize(values)
        @to_h = values
      end

      #: (String) -> Float
      def [](key) = to_h[key].to_f

      #: () -> Array[Integer]
      def workers = to_h.fetch("workers")

      # Whether the allocator said how much is in use.
      #
      #: () -> bool
      def counted? = !to_h["malloc"].nil?

      # What live Ruby objects own outside their slots, such as the text of long strings.
      #
      #: () -> Float
      def owned = self["ruby"] - self["slots"]

      # C memory in use that no Ruby object answers for.
      #
      #: () -> Float
      def native = (counted? ? self["malloc"] : outside) - owned

      # What is resident and came neither from Ruby's heap nor from malloc.
      #
      #: () -> Float
      def mapped = counted? ? outside - self["arena"] : 0.0

      # One of Diagnosis::TOLERANCES.
      #
      #: (String) -> Float
      def part(name)
        case name
        when "native" then native
        when "mapped" then mapped
        else self[name]
        end
      end

      private

      #: () -> Float
      def outside = self["resident"] - self["pages"] - self["jit"]
    end
  end
end
