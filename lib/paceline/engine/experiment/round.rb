# frozen_string_literal: true

module Paceline
  module Experiment
    # Boots every variant anew, warms it up, times it and stops it. A round depends only on the
    # plan, the seed and its index. Variants that do not fit in memory together run in groups,
    # each with the baseline.
    class Round
      Key = Struct.new(
        :index, #: Integer
        :seed, #: Integer
        :kind, #: Symbol
        :settings #: Plan::Settings?
      )

      # Tells a subject which round it is started for.
      class Key
        MOST_OBJECTS = 20_000

        # The size of the environment moves the stack, and that changes timings.
        # Random padding turns this bias into noise.
        #
        #: (String) -> Hash[String, String]
        def padding(variant)
          bytes = Seed.random(seed, variant).rand(4096)
          {"PACELINE_PADDING" => "x" * bytes, "PACELINE_OBJECTS" => objects.to_s}
        end

        # How many objects pad the heap. probe/paceline_padding.rb says why.
        #
        #: () -> Integer
        def objects = Seed.random(seed, "objects").rand(MOST_OBJECTS)
      end

      # The memory that a variant is assumed to need, until a round has measured it.
      GUESSED_MB = 700.0

      # Leaves room for a variant to grow.
      HEADROOM = 1.5

      # @rbs @key: Key
      # @rbs @subjects: Array[Subject]
      # @rbs @settings: Plan::Settings
      # @rbs @writer: Run::RoundWriter
      # @rbs @progress: Progress
      # @rbs @seat: Seat

      #: (Integer, Array[Subject], Plan::Settings, Run::RoundWriter, Progress,
      #   ?kind: Symbol, ?seat: Seat) -> void
      def initialize(index, subjects, settings, writer, progress, kind: :timed, seat: Seat.new)
        @key = Key.new(index, Seed.derive(settings.seed, "round", index), kind, settings)
        @subjects = subjects
        @settings = settings
        @writer = writer
        @progress = progress
        @seat = seat
      end

      # `without` names the variants that have dropped out.
      # `size_mb` is the memory of the largest variant so far.
      #
      #: (?without: Array[String], ?size_mb: Float?, ?old_boots: OldBoots?) -> void
      def run(without: [], size_mb: nil, old_boots: nil)
        began = Clock.now
        pressure = Host::Pressure.new
        others = @subjects.drop(1).reject { |subject| without.include?(subject.name) }
        groups = groups(others, size_mb)
        settings = @settings.with(budget: @settings.budget / groups.size)
        records = groups.each_with_index.map do |members, number|
          run_group(members, number, settings, old_boots)
        end
        about = {"index" => @key.index, "seed" => @key.seed, "kind" => @key.kind}
        timing = {"seconds" => Clock.now - began, "side_by_side" => @seat.rounds}
        @writer.finish(about.merge(timing, pressure.since, combine(records)))
      ensure
        @writer.close
      end

      private

      # The variants that run beside the baseline in each group.
      #
      #: (Array[Subject], Float?) -> Array[Array[Subject]]
      def groups(others, size_mb)
        return [others] if others.empty?

        shuffled = others.shuffle(random: Seed.random(@key.seed, "groups"))
        shuffled.each_slice(at_once(size_mb) - 1).to_a
      end

      #: (Float?) -> Integer
      def at_once(size_mb)
        return @subjects.size if @seat.rounds > 1

        free_mb = Host::Memory.available_mb
        needed_mb = [size_mb || GUESSED_MB, 1.0].max * HEADROOM
        fitting = free_mb ? (free_mb / needed_mb).floor : @subjects.size
        @settings.at_once || [fitting, 2].max
      end

      # Files are numbered in the plan's order. The baseline gets a new number in each group.
      #
      #: (Array[Subject], Integer, Plan::Settings, OldBoots?) -> Hash[String, untyped]
      def run_group(members, number, settings, old_boots)
        files = {@subjects.fetch(0) => number * @subjects.size}
        @subjects.each_with_index do |subject, index|
          files[subject] = index if members.include?(subject)
        end
        record = Group.new(@key, settings, @seat, @writer, @progress).run(files, old_boots)
        record.fetch("variants").each { |variant| variant["group"] = number }
        record
      end

      #: (Array[Hash[String, untyped]]) -> Hash[String, untyped]
      def combine(groups)
        groups.fetch(0).merge(
          "warmed_up" => groups.all? { |group| group["warmed_up"] },
          "boot_order" => groups.flat_map { |group| group["boot_order"] },
          "variants" => groups.flat_map { |group| group["variants"] }
        )
      end
    end
  end
end
