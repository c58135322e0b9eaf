# frozen_string_literal: true

module PacelineProbe
  # Copies a SQLite database that may be in use, without opening it: even a
  # reader leaves files beside a database in WAL mode. Paceline uses this too.
  module SqliteCopy
    SUFFIXES = ["", "-wal", "-journal"].freeze #: Array[String]
    TRIES = 20

    # Whether a copy was made during which the original did not change.
    #
    #: (String, String) -> bool
    def self.call(source, target)
      source = File.realpath(source)
      TRIES.times do
        before = stamps(source)
        SUFFIXES.each { |suffix| copy(source + suffix, target + suffix) }
        return true if stamps(source) == before

        sleep 0.1
      end
      false
    end

    #: (String) -> Array[untyped]
    def self.stamps(source)
      SUFFIXES.map do |suffix|
        File.exist?(source + suffix) && [File.size(source + suffix), File.mtime(source + suffix)]
      end
    rescue Errno::ENOENT
      [Object.new]
    end

    #: (String, String) -> void
    def self.copy(source, target)
      File.delete(target) if File.exist?(target)
      IO.copy_stream(source, target)
    rescue Errno::ENOENT
      nil
    end
  end
end
