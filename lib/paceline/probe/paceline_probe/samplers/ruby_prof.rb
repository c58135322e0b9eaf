# frozen_string_literal: true

require "ruby_prof.so"

module PacelineProbe
  # ruby-prof follows every call, so its counts are exact and its times are inflated.
  class RubyProfSampler < Sampler
    KINDS["ruby-prof"] = self

    MODES = {
      "wall" => :WALL_TIME, "cpu" => :PROCESS_TIME, "allocations" => :ALLOCATIONS
    }.freeze #: Hash[String, Symbol]

    # The flags of a method that belongs to a class or a module itself.
    SINGLETON = 0x2 | 0x4

    # @rbs @profile: untyped
    # @rbs @known: Hash[Array[untyped], Integer]

    #: () -> void
    def start
      @profile = ::RubyProf::Profile.new(measure_mode: ::RubyProf.const_get(MODES.fetch(mode)))
      @profile.start
    end

    private

    #: () -> void
    def stop
      @profile.stop
      @known = {}
      names = Thread.list.map { |thread| [thread.object_id, Sampler.title(thread)] }.to_h
      @profile.threads.each do |thread|
        read_tree(thread.call_tree, names.fetch(thread.id, "unnamed"))
      end
    end

    # It keeps a list of its own, as a tree may be deeper than a thread's stack.
    #
    #: (untyped, String) -> void
    def read_tree(root, thread)
      left = [[root, -1]] #: Array[Array[untyped]]
      until left.empty?
        call, parent = left.pop
        node = add_node(parent, frame(call.target), 0)
        cost = call.measurement
        own = (mode == "wall") ? cost.self_time + cost.wait_time : cost.self_time
        spent = (mode == "allocations") ? own.to_f : own * 1000.0
        @samples << [node, thread, "running", [spent, 0.0].max, cost.called]
        call.children.each { |child| left << [child, node] }
      end
    end

    #: (untyped) -> Integer
    def frame(method)
      key = [method.klass_name, method.klass_flags, method.method_name, method.source_file]
      @known[key] ||= begin
        name = if key[0] == "[global]"
          "<main>"
        elsif key[2].to_s == "_inserted_parent_"
          "(callers from before the profile)"
        else
          "#{key[0]}#{(key[1] & SINGLETON == 0) ? "#" : "."}#{key[2]}"
        end
        @frames.push([name, key[3], method.line]).size - 1
      end
    end
  end
end
