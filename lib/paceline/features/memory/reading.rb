# frozen_string_literal: true

module Paceline
  module Memory
    # The memory of an app at one moment of a soak, summed over its workers, in bytes.
    class Reading < Run::Record
      # @rbs!
      #   type part = :ruby | :native | :mapped | :resident | :others | :store

      MB = 1_048_576.0
      SUMMED = %w[ruby slots pages malloc arena jit store].freeze #: Array[String]

      # `heaps` has each worker's answer, and `pids` all of the app's processes.
      #
      #: (Array[Run::Record::json], Array[Integer], requests: Integer, seconds: Float) -> Reading
      def self.take(heaps, pids, requests:, seconds:)
        workers = heaps.map { |heap| heap.fetch("pid") }
        pages = pids.map { |pid| Host::ProcFs.pages(pid) }
        sums = SUMMED.to_h do |key|
          [key, (heaps.sum { _1.fetch(key) } if heaps.all? { _1[key] })]
        end
        new({
          "requests" => requests, "seconds" => seconds.round(2), "workers" => workers.sort, **sums,
          "resident" => resident(workers), "others" => resident(pids - workers),
          "pss" => pages.sum { _1.pss.to_i }, "private" => pages.sum { _1.private.to_i },
          "shared" => pages.sum { _1.shared.to_i }
        })
      end

      # Anonymous pages, swapped or not. The PSS would also grow when a worker writes to pages
      # that it had shared.
      #
      #: (Array[Integer]) -> Integer
      def self.resident(pids)
        memories = pids.map { |pid| Host::ProcFs.memory(pid) }
        memories.sum { |memory| memory.anonymous.to_i + memory.swap.to_i }
      end

      # How far the soak had come, and the ids of the workers.
      def requests = raw("requests").to_f #: Float
      def seconds = raw("seconds").to_f #: Float
      def workers = required("workers") #: Array[Integer]

      # From Ruby: live objects, their slots, the heap's pages, JIT code and Rails' memory store.
      def ruby = raw("ruby").to_f #: Float
      def slots = raw("slots").to_f #: Float
      def pages = raw("pages").to_f #: Float
      def jit = raw("jit").to_f #: Float
      def store = raw("store").to_f #: Float

      # From the allocator, if it tells: what is in use, and all that it holds.
      def malloc_known? = !raw("malloc").nil? #: bool
      def malloc = raw("malloc").to_f #: Float
      def arena = raw("arena").to_f #: Float

      # From the kernel. `resident` is for the workers, and `others` for the other processes.
      def resident = raw("resident").to_f #: Float
      def others = raw("others").to_f #: Float
      def pss = raw("pss").to_f #: Float
      def unshared = raw("private").to_f #: Float

      # C memory in use, less what Ruby objects own outside their slots, such as long strings.
      #
      #: () -> Float
      def native = (malloc_known? ? malloc : outside_heap) - (ruby - slots)

      # What is resident and came neither from Ruby's heap nor from malloc.
      #
      #: () -> Float
      def mapped = malloc_known? ? outside_heap - arena : 0.0

      #: (*part) -> Float
      def sum(*parts) = parts.sum(0.0) { |part| public_send(part) }

      private

      #: () -> Float
      def outside_heap = resident - pages - jit
    end
  end
end
