# frozen_string_literal: true

require "fileutils"
require "openssl"
require "securerandom"

module Paceline
  # What preparing an app keeps for later commands.
  module Cache
    # The cache's folder. Each entry is a folder that appears whole and never changes.
    # Runs that read or add entries share a lock, and entries are removed only without them.
    class Store
      LIMIT_VARIABLE = "PACELINE_CACHE_SIZE"
      DEFAULT_LIMIT = "5GB"

      # The name of an entry: its key, its size in bytes, and a random part.
      ENTRY = /\A\h{32}-(\d+)-\h+\z/

      # A folder that is being written or removed. A killed run leaves it behind.
      PART = /\Apart-\h{16}\z/

      # A key may have entries for several states of its inputs, such as two branches.
      ENTRIES_PER_KEY = 4
      UNUSED_SECONDS = 14 * 86_400

      attr_reader :dir #: String

      # In bytes.
      attr_reader :limit #: Integer

      # The user's cache.
      #
      #: () -> Store
      def self.default
        new(File.join(Sandbox::Workspace.cache, "prepared"), limit: configured_limit)
      end

      #: () -> Integer
      def self.configured_limit
        text = ENV[LIMIT_VARIABLE].to_s
        return 0 if text == "0"

        (Quantity.megabytes(text.empty? ? DEFAULT_LIMIT : text) * (1 << 20)).to_i
      rescue InputError => error
        raise InputError, "#{LIMIT_VARIABLE}: #{error.message} 0 turns the cache off."
      end
      private_class_method :configured_limit

      #: (*top) -> String
      def self.key(*parts) = OpenSSL::Digest.hexdigest("SHA256", parts.inspect)[0, 32].to_s

      #: (String, limit: Integer) -> void
      def initialize(dir, limit:)
        @dir = dir
        @limit = limit
      end

      # Makes the folder. False if the cache is turned off, or cannot be made private or locked.
      #
      #: () -> bool
      def open
        return false if limit.zero?

        FileUtils.mkdir_p(dir, mode: 0o700)
        return false unless File.owned?(dir)

        File.chmod(0o700, dir)
        locked(File::LOCK_SH) { File.write(File.join(dir, ".gitignore"), "*\n") }
        true
      rescue SystemCallError
        false
      end

      # Gives the block the key's entries, the last used first, until it returns a value.
      #
      #: [T] (String) { (String) -> T? } -> T?
      def find(key)
        locked(File::LOCK_SH) do
          entries(key).each do |entry|
            value = yield entry
            next unless value

            FileUtils.touch(entry, nocreate: true)
            return value
          end
          nil
        end
      end

      # The block fills a new folder, and returns whether to keep it.
      # A failure, such as a full disk, only means that nothing is kept.
      #
      #: (String, Integer) { (String) -> boolish } -> void
      def add(key, bytes)
        return if bytes > limit / 2

        locked(File::LOCK_SH) do
          part = new_part
          Dir.mkdir(part)
          File.rename(part, File.join(dir, "#{key}-#{bytes}-#{SecureRandom.hex(4)}")) if yield part
        ensure
          FileUtils.rm_rf(part) if part
        end
      rescue SystemCallError
        nil
      end

      # Moves the folder `files` out of one of the key's entries. Only one run can get it.
      #
      #: (String, String) -> void
      def take(key, target)
        locked(File::LOCK_SH) do
          entry = entries(key).first or next
          File.rename(entry, part = new_part)
          File.rename(File.join(part, "files"), target)
        end
      rescue SystemCallError
        nil
      end

      # A random value that stays the same for a key until the cache is cleared.
      #
      #: (String) -> String
      def secret(key)
        kept = find(key) { |entry| TextFile.peek(File.join(entry, "secret"))[/\A\h{128}\z/] }
        return kept if kept

        made = SecureRandom.hex(64)
        add(key, made.size) { |entry| File.write(File.join(entry, "secret"), made) }
        made
      end

      #: () -> Integer
      def bytes = entries.sum { |entry| bytes_of(entry) }

      # Removes what is over the limit or long unused. It waits for no other run, as that run
      # does the same when it ends.
      #
      #: () -> void
      def trim
        locked(File::LOCK_EX | File::LOCK_NB) { remove(entries - worth_keeping) }
      rescue SystemCallError
        nil
      end

      #: () -> void
      def clear
        locked(File::LOCK_EX) { remove(entries) } if File.directory?(dir)
      end

      private

      # Nil if the lock is not to be waited for, and is taken.
      #
      #: [T] (Integer) { () -> T } -> T?
      def locked(mode)
        FileUtils.mkdir_p(dir, mode: 0o700)
        File.open(File.join(dir, "lock"), File::RDWR | File::CREAT) do |lock|
          yield if lock.flock(mode)
        end
      end

      # The last used come first. Another run may take an entry away at any time.
      #
      #: (?String) -> Array[String]
      def entries(key = "")
        paths = Dir.glob("#{key}*", base: dir).grep(ENTRY).map { |name| File.join(dir, name) }
        paths.sort_by { |path| -File.mtime(path).to_f }
      rescue Errno::ENOENT
        retry
      end

      #: (String) -> Integer
      def bytes_of(entry) = File.basename(entry)[ENTRY, 1].to_i

      # A small entry, such as an app's secret, stays even if a newer one does not fit.
      #
      #: () -> Array[String]
      def worth_keeping
        recent = entries.select { |entry| Time.now - File.mtime(entry) < UNUSED_SECONDS }
        by_key = recent.group_by { |entry| File.basename(entry)[/\A\h+/] }
        wanted = recent & by_key.values.flat_map { |same| same.first(ENTRIES_PER_KEY) }
        room = limit
        wanted.select do |entry|
          fits = bytes_of(entry) <= room
          room -= bytes_of(entry) if fits
          fits
        end
      end

      # An entry is renamed first, so that no run can find half of it.
      #
      #: (Array[String]) -> void
      def remove(unwanted)
        unwanted.each { |entry| File.rename(entry, new_part) }
        Dir.glob("*", base: dir).grep(PART).each { |name| FileUtils.rm_rf(File.join(dir, name)) }
      end

      #: () -> String
      def new_part = File.join(dir, "part-#{SecureRandom.hex(8)}")
    end
  end
end
