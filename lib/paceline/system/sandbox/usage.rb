# frozen_string_literal: true

module Paceline
  module Sandbox
    # The memory of one process in bytes, from /proc. A figure that cannot be read is left out.
    module Usage
      STATUS = {
        "rss" => /^VmRSS:\s+(\d+)/, "peak" => /^VmHWM:\s+(\d+)/, "virtual" => /^VmSize:\s+(\d+)/,
        "swap" => /^VmSwap:\s+(\d+)/, "anonymous" => /^RssAnon:\s+(\d+)/
      }.freeze #: Hash[String, Regexp]
      PAGES = {
        "pss" => /^Pss:\s+(\d+)/, "private" => /^Private_(?:Clean|Dirty):\s+(\d+)/, "shared" => /^Shared_(?:Clean|Dirty):\s+(\d+)/
      }.freeze #: Hash[String, Regexp]

      class << self
        # Counters that the kernel keeps, and that cost next to nothing.
        #
        #: (Integer) -> Hash[String, Integer]
        def status(pid) = read("/proc/#{pid}/status", STATUS)

        # For these the kernel walks every page, and only the process's owner may ask.
        #
        #: (Integer) -> Hash[String, Integer]
        def pages(pid) = read("/proc/#{pid}/smaps_rollup", PAGES)

        # One of those figures, over several processes.
        #
        #: (Array[Integer], String) -> Float
        def megabytes(pids, name) = pids.sum { |pid| (PAGES.key?(name) ? pages(pid) : status(pid)).fetch(name, 0) } / 1_048_576.0

        private

        #: (String, Hash[String, Regexp]) -> Hash[String, Integer]
        def read(path, patterns)
          text = TextFile.peek(path)
          patterns.transform_values { |pattern| text.scan(pattern).flatten }.reject { |_, found| found.empty? }
            .transform_values { |found| found.sum(&:to_i) * 1024 }
        end
      end
    end
  end
end
