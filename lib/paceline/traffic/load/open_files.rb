# frozen_string_literal: true

module Paceline
  module Load
    # Each connection is an open file, and shells often allow only 256 or 1,024.
    module OpenFiles
      SPARE = 64

      # Raises the limit to `wanted`, as far as that is allowed.
      #
      #: (Integer, needed: Integer, ?who: String) -> void
      def self.allow(wanted, needed:, who: "users")
        soft, hard = Process.getrlimit(:NOFILE)
        Process.setrlimit(:NOFILE, [wanted + SPARE, hard].min, hard) if soft < wanted + SPARE
        return if available >= needed

        raise Error.new("#{needed} #{who} need more open files than the limit of #{hard}.",
          code: :system_error, remedy: "Raise it with `ulimit -n`, or use fewer.")
      end

      #: () -> Integer
      def self.available = Process.getrlimit(:NOFILE).fetch(0) - SPARE
    end
  end
end
