# frozen_string_literal: true

%w[vernier/vernier vernier/collector vernier/result].each { |part| require part }

module PacelineProbe
  # Vernier samples every thread, and knows whether it runs, rests or waits for the GVL.
  class VernierSampler < Sampler
    KINDS["vernier"] = self

    # By Vernier's category.
    STATES = %w[running idle stalled].freeze #: Array[String]

    # @rbs @collector: untyped

    #: () -> void
    def start
      interval = @options["interval"]
      rates = if mode == "allocations"
        {interval: 100_000, allocation_interval: interval}
      else
        {interval: (interval * 1000).round}
      end
      @collector = ::Vernier::Collector.new(:wall, rates)
      @collector.start
    end

    private

    #: () -> void
    def stop
      ended = now
      result = @collector.stop
      read_stacks(result._stack_table)
      pauses = result.gc_markers.select { |marker| marker[0] == ::Vernier::Marker::Type::GC_PAUSE }
        .map { |marker| [marker[2] / 1e6, marker[3] / 1e6] }
      result.threads.each_value do |thread|
        unnamed = /.*\(\d+\)\z|\Athread obj_id.*/m
        name = thread[:is_main] ? "main" : thread[:name].sub(unnamed, "unnamed")
        next read_allocations(thread[:allocations], name) if mode == "allocations"

        read_times(thread, name, pauses, thread[:stopped_at] ? thread[:stopped_at] / 1e6 : ended)
      end
    end

    #: (untyped) -> void
    def read_stacks(table)
      table.func_count.times do |func|
        @frames << [table.func_name(func), table.func_filename(func), table.func_first_lineno(func)]
      end
      table.stack_count.times do |stack|
        frame = table.stack_frame_idx(stack)
        parent = table.stack_parent_idx(stack) || -1
        add_node(parent, table.frame_func_idx(frame), table.frame_line_no(frame))
      end
    end

    #: (Hash[Symbol, untyped], String) -> void
    def read_allocations(allocations, name)
      allocations[:samples].each do |node|
        @samples << [node, name, "running", @options["interval"].to_f, 1]
      end
    end

    # A sample lasts until the next, since ticks are lost on a busy machine. None
    # is taken during a collection, so those come from Vernier's markers.
    #
    #: (Hash[Symbol, untyped], String, Array[Array[Float]], Float) -> void
    def read_times(thread, name, pauses, ended)
      times = thread[:timestamps].map { |time| time / 1e6 } << ended
      thread[:samples].each_with_index do |node, index|
        from, to = times[index, 2]
        state = STATES.fetch(thread[:sample_categories][index])
        paused = (state == "idle") ? 0.0 : overlap(pauses, from, to)
        @samples << [node, name, state, [to - from - paused, 0.0].max, thread[:weights][index]]
        @samples << [node, name, (state == "running") ? "gc" : state, paused, 0] if paused > 0
      end
    end

    #: (Array[Array[Float]], Float, Float) -> Float
    def overlap(pauses, from, to)
      index = pauses.bsearch_index { |pause| pause.fetch(1) > from } || pauses.size
      total = 0.0
      while index < pauses.size && pauses.fetch(index).fetch(0) < to
        pause = pauses.fetch(index)
        total += pause.fetch(1).clamp(from, to) - pause.fetch(0).clamp(from, to)
        index += 1
      end
      total
    end
  end
end
