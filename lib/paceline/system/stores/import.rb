# frozen_string_literal: true

module Paceline
  module Stores
    # The first copy of one original. A large one is announced with its cost, is
    # refused if it would fill the disk, and on PostgreSQL is kept for later runs.
    class Import
      LARGE = 256 << 20

      # Rough bytes a second on an SSD: for a dump and restore, and for a copy of files.
      RESTORE_SPEED = 30e6
      FILE_SPEED = 300e6

      # @rbs @engine: Engines::engine
      # @rbs @config: Config
      # @rbs @app: Plan::App
      # @rbs @variants: Integer
      # @rbs @bytes: Integer

      #: (Engines::engine, Config, Plan::App, Integer) -> void
      def initialize(engine, config, app, variants)
        @engine = engine
        @config = config
        @app = app
        @variants = variants
        @bytes = engine.bytes(config)
      end

      #: (String, Experiment::Progress) -> void
      def run(place, progress)
        engine = @engine
        engine.open if engine.is_a?(Server)
        kept = engine.is_a?(Postgresql) && keep? && engine.kept?(@config)
        check_disk(kept, progress) if @bytes >= LARGE
        progress.say(estimate(kept)) if @bytes >= LARGE || keep?
        progress.step("Copying the #{@config}#{" from its kept template" if kept}")
        return engine.import(@config, place) unless engine.is_a?(Postgresql)

        where = engine.import_kept(@config, place, keep: keep?)
        return unless where

        progress.say("The template stays #{where} for the next run; `keep_template: no` drops it.")
      end

      private

      #: () -> bool
      def keep?
        return false unless @config.engine == :postgresql

        @app.keep_template == "yes" || (@app.keep_template == "auto" && @bytes >= LARGE)
      end

      #: () -> Integer
      def own_copies = (@app.copies == "read_only") ? 0 : @variants

      #: (bool) -> Integer
      def disk(kept) = @bytes * (1 + own_copies + ((keep? && !kept) ? 1 : 0))

      #: (bool) -> String
      def estimate(kept)
        first = @bytes / ((kept || @config.engine == :sqlite) ? FILE_SPEED : RESTORE_SPEED)
        round = @bytes * own_copies / ((@config.engine == :mysql) ? RESTORE_SPEED : FILE_SPEED)
        text = "The #{@config} has #{size(@bytes)}. " \
          "Its copies need #{size(disk(kept))} of disk and roughly #{duration(first + round)}"
        return "#{text}." unless @app.copies == "fresh"

        "#{text}, and #{duration(round)} before each further round; `copies: reuse` saves that."
      end

      # A full disk can bring a server down. Its log takes room too, up to about a gigabyte.
      #
      #: (bool, Experiment::Progress) -> void
      def check_disk(kept, progress)
        folder = @engine.folder
        free = free_bytes(folder) if folder
        unless free
          return progress.say("Paceline cannot see how much disk the server has left. " \
            "If it may be short, press Ctrl-C.")
        end

        needed = disk(kept) + ((@config.engine == :sqlite) ? 0 : [@bytes, 1 << 30].min)
        return if free >= needed

        sharing_helps = own_copies.positive? && free >= needed - @bytes * own_copies
        raise Error.new("#{estimate(kept)}\n#{folder} has only #{size(free)} free, " \
          "and needs #{size(needed)}.", code: :disk_full,
          remedy: "Make room, or use less data#{" or `copies: read_only`" if sharing_helps}.")
      end

      #: (String) -> Integer?
      def free_bytes(folder)
        megabytes = Disk.free_mb(folder)
        megabytes << 20 if megabytes
      end

      #: (Integer) -> String
      def size(bytes)
        (bytes >= 1 << 30) ? format("%.1f GB", bytes / 1024.0**3) : "#{bytes >> 20} MB"
      end

      #: (Float) -> String
      def duration(seconds) = Figures.duration([seconds, 1.0].max)
    end
  end
end
