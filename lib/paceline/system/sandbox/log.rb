# frozen_string_literal: true

module Paceline
  module Sandbox
    # The file with a process's output. It finds out what went wrong.
    class Log
      # How Rails, Action Cable, the servers and Ruby itself each print an exception.
      EXCEPTIONS = [
        /(?:^|\] |: )((?:[A-Z]\w*::)*[A-Z]\w* \(.*)\):?\s*$/,
        /#<((?:[A-Z]\w*::)*[A-Z]\w*: ?.*)>\s*$/,
        /Unable to load application: (.+)/,
        /(?:Could not execute command from \(.*\) \[|There was an exception - )([A-Z].+?)(?:\]: |$)/,
        /(Subscription class not found: .+|Request origin not allowed: .*|Unable to process \S+#\w+)/,
        /^(\S.*: \[BUG\] .+)/,
        /(?:ERROR -- [^:]*|the following error): (.+ \((?:[A-Z]\w*::)*[A-Z]\w*\))$/,
        /^\s+\|\s+((?:[A-Z]\w*::)*[A-Z]\w*(?:Error|Exception): .+)/,
        /^(?:\S.*?:\d+:in [`'][^']*': )(.+ \((?:[A-Z]\w*::)*[A-Z]\w*\))$/,
        /^((?:[A-Z]\w*::)*[A-Z]\w*(?:Error|Exception|NotFound|Invalid\w*)(?:: | - ).+)/
      ].freeze #: Array[Regexp]

      # Lines that only look like an exception: Rails' timings, and a master's report that its
      # child has failed.
      NO_CAUSE = / \(\d+\.\dms\)| \(call for |Pitchfork::BootFailure/
      FRAME = /^(\[[^\]]*\])?\s*(from )?(\S+ \([\d.]+\) )?\S.*:\d+:in [`'][^']*'$/

      attr_reader :path #: String

      # @rbs @from: Integer

      #: (String) -> void
      def initialize(path)
        @path = path
        @from = 0
      end

      # From here on, `recent` leaves out what was logged so far.
      #
      #: () -> void
      def mark
        @from = File.size?(path).to_i
      end

      #: (?Integer) -> String
      def recent(bytes = 256 << 10) = read(@from, bytes)

      # The start and the end, with a long middle left out.
      #
      #: (Integer) -> String
      def abridged(bytes)
        return read(0, bytes) if File.size?(path).to_i <= bytes

        start = Utf8.scrub(File.binread(path, bytes / 4).to_s)
        "#{start[/\A.*\n/m]}[... left out ...]\n#{read(0, bytes * 3 / 4)}"
      end

      # The latest exception.
      #
      #: () -> String?
      def exception
        recent.lines.reverse_each do |line|
          EXCEPTIONS.each_with_index do |pattern, index|
            found = line[0, 2000].to_s[pattern, 1]
            return "#{found.strip[0, 400]}#{")" if index.zero?}" if found && !line.match?(NO_CAUSE)
          end
        end
        recent[/Unable to start worker\n(?:\[\d+\] )?(.{1,400})/, 1]
      end

      # For an error message: the cause, and the last lines with a long backtrace cut short. If the
      # disk is full, the log lacks its end, and the disk is reported as the cause.
      #
      #: (?String) -> String
      def account(noun = "log")
        Disk.check
        lines = recent.lines.map(&:rstrip).reject(&:empty?).chunk { |line| line.match?(FRAME) }
          .flat_map { |frames, chunk| frames ? chunk.first(2) : chunk }
        return ["It logged nothing.", *Disk.doubt].join("\n") if lines.empty?

        ending = lines.last(15).map { |line| "  #{line[0, 300]}" }.join("\n")
        "#{"Cause: #{exception}\n" if exception}The last lines of its #{noun}:\n#{ending}"
      end

      private

      # Returns only whole lines. A secret that is cut in two could not be masked.
      #
      #: (Integer, Integer) -> String
      def read(from, bytes)
        start = [from, File.size?(path).to_i - bytes].max
        text = Utf8.scrub(File.binread(path, bytes, start).to_s)
        ((start > from) ? text.sub(/\A.*\n?/, "") : text).gsub(/\e\[[\d;]*m/, "")
      rescue Errno::ENOENT
        ""
      end
    end
  end
end
