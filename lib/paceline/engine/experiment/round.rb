# frozen_string_literal: true

module Paceline
  module Experiment
    # A fresh boot of every variant, warm-up, slices, stop. It depends only on the
    # plan, the seed and its index. Variants that do not fit in memory together go
    # in groups, each with the baseline.
    class Round
      Key = Struct.new(
        :index, #: Integer
        :seed, #: Integer
        :kind, #: Symbol
        :settings #: Plan::Settings?
      )

      # What tells one round from another.
      class Key
        MOST_OBJECTS = 20_000

        # The size of the environment shifts the stack, and with it the time. Random
        # padding turns that from a bias into noise.
        #
        #: (String) -> Hash[String, String]
        def padding(variant) = {"PACELINE_PADDING" => "x" * Seed.random(seed, variant).rand(4096), "PACELINE_OBJECTS" => objects.to_s}

        # For probe/paceline_padding.rb, which gives the reason.
        #
        #: () -> Integer
        def objects = Seed.random(seed, "objects").rand(MOST_OBJECTS)
      end

      # What a variant is taken to need until a round has shown it, and the room left for growth.
      GUESSED_MB = 700.0
      HEADROOM = 1.5

      # @rbs @key: Key
      # @rbs @subjects: Array[Subject]
      # @rbs @settings: Plan::Settings
      # @rbs @writer: Run::RoundWriter
      # @rbs @progress: Progress

      #: (Integer, Array[Subject], Plan::Settings, Run::RoundWriter, Progress, ?kind: Symbol) -> void
      def initialize(index, subjects, settings, writer, progress, kind: :timed)
        @key = Key.new(index, Seed.derive(settings.seed, "round", index), kind, settings)
        @subjects = subjects
        @settings = settings
        @writer = writer
        @progress = progress
      end

      # `without` names the variants that have dropped out, and `size_mb` is the
      # memory of the largest so far.
      #
      #: (?without: Array[String], ?size_mb: Float?, ?old_boots: OldBoots?) -> void
      def run(without: [], size_mb: nil, old_boots: nil)
        began = Clock.now
        pressure = Host::Pressure.new
        others = @subjects.drop(1).reject { |subject| without.include?(subject.name) }
        time = RoundTime.new(@settings, others.size + 1)
        groups = others.shuffle(random: Seed.random(@key.seed, "groups")).each_slice(at_once(size_mb) - 1).to_a
        records = (groups.empty? ? [others] : groups).each_with_index.map { |members, number| run_group(members, number, time, old_boots) }
        about = {"index" => @key.index, "seed" => @key.seed, "kind" => @key.kind, "seconds" => Clock.now - began}
        @writer.finish(about.merge(pressure.since).merge(combine(records)))
      ensure
        @writer.close
      end

      private

      #: (Float?) -> Integer
      def at_once(size_mb)
        free = Host::Memory.available_mb
        fitting = free ? (free / ([size_mb || GUESSED_MB, 1.0].max * HEADROOM)).floor : @subjects.size
        @settings.at_once || [fitting, 2].max
      end

      # Files are numbered by the plan's order, and the baseline's go on from there in later groups.
      #
      #: (Array[Subject], Integer, RoundTime, OldBoots?) -> Hash[String, untyped]
      def run_group(members, number, time, old_boots)
        files = {@subjects.fetch(0) => number * @subjects.size}
        @subjects.each_with_index { |subject, index| files[subject] = index if members.include?(subject) }
        Group.new(@key, @settings, time, @writer, @progress).run(files, old_boots).tap do |record|
          record.fetch("variants").each { |variant| variant["group"] = number }
        end
      end

      #: (Array[Hash[String, untyped]]) -> Hash[String, untyped]
      def combine(groups)
        groups.fetch(0).merge(
          "warmed_up" => groups.all? { |group| group["warmed_up"] },
          "boot_order" => groups.flat_map { |group| group["boot_order"] }, "variants" => groups.flat_map { |group| group["variants"] }
        )
      end
    end
  end
end
