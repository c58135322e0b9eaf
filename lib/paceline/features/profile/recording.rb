# frozen_string_literal: true

module Paceline
  module Profile
    # What the probe recorded in one process. It goes into a model without the
    # server's frames above each request, the probe's own, and threads at rest.
    class Recording
      MARK = /paceline_request_(\d+)\z/

      # The probe's watch over queries takes time that is not the app's.
      WATCH = "/paceline_probe/query.rb"
      WATCHING = -2

      UNSAMPLED = "(between samples)"

      # @rbs @raw: Hash[String, untyped]
      # @rbs @options: Options
      # @rbs @model: Model
      # @rbs @own_ms: Float

      # For each recorded node: the model's node, and the mark of its request.
      # @rbs @nodes: Array[Integer]
      # @rbs @marks: Array[Integer?]

      #: (Hash[String, untyped], Options, Model) -> void
      def initialize(raw, options, model)
        @raw = raw
        @options = options
        @model = model
        @nodes = []
        @marks = []
        @own_ms = 0.0
      end

      # Gives the milliseconds that were the probe's own.
      #
      #: () -> Float
      def import
        read_nodes
        groups = @raw.fetch("samples").group_by { |sample| @marks[sample[0]] unless sample[0] == Model::ROOT }
        outside = groups[nil].to_a.select { |_, thread, state| outside?(thread, state) }
        endpoints = @raw.fetch("requests").group_by { |_, request| request[0] }
        outside.each { |sample| add(sample, nil, 1.0) }
        endpoints.each { |endpoint, marks| add_requests(endpoint, marks.to_h, groups) }
        @own_ms
      end

      private

      #: () -> void
      def read_nodes
        sources = Sources.new(@raw)
        funcs = @raw.fetch("frames").map { |name, path, line| func(sources, name, path, line) }
        marks = @raw.fetch("frames").map { |name, _| name.to_s.b[MARK, 1]&.to_i }
        @raw.fetch("nodes").each_slice(3) do |parent, frame, line|
          above = (parent == Model::ROOT) ? Model::ROOT : @nodes.fetch(parent)
          @marks << (marks[frame] || (@marks[parent] unless parent == Model::ROOT))
          @nodes << (marks[frame] ? Model::ROOT : below(above, funcs[frame], line))
        end
      end

      # Nil for a frame that only passes a call on.
      #
      #: (Sources, String?, String?, Integer?) -> Integer?
      def func(sources, name, path, line)
        return @model.frame(Frame.new(name.to_s, nil, nil, path)) if @options.native?
        return @model.frame(sources.frame(name, path, line)) unless path&.b&.start_with?("#{@raw.fetch("probe")}/".b)

        WATCHING if path.to_s.end_with?(WATCH)
      end

      #: (Integer, Integer?, Integer) -> Integer
      def below(above, func, line)
        return WATCHING if above == WATCHING || func == WATCHING

        func ? @model.node(above, func, line) : above
      end

      # Around requests only work counts, and not every profiler can tell it from rest.
      #
      #: (String, String) -> bool
      def outside?(thread, state)
        return thread == "main" || state != "idle" unless @options.scope == "requests"

        %w[running gc].include?(state) && thread != "paceline probe" && (@options.mode != "wall" || @options.profiler == "vernier")
      end

      # The clock knows how long the requests took, so the samples only share that out.
      #
      #: (Integer, untyped, untyped) -> void
      def add_requests(endpoint, marks, groups)
        samples = marks.flat_map { |mark, (_, thread)| groups[mark].to_a.map { |node, _, *rest| [node, thread, *rest] } }
        return samples.each { |sample| add(sample, endpoint, 1.0) } if @options.mode != "wall" || @options.exact?

        clocked = marks.values.map { |_, thread, _, milliseconds| [Model::ROOT, thread, "running", milliseconds, 0] }
        samples = clocked if samples.none? { |sample| sample[3].positive? }
        scale = clocked.sum { |sample| sample[3] } / samples.sum { |sample| sample[3] }
        samples.each { |sample| add(sample, endpoint, scale) }
      end

      # A collection is paid for by whoever happens to allocate next, so it stands apart.
      #
      #: (Array[untyped], Integer?, Float) -> void
      def add(sample, endpoint, scale)
        recorded, thread, state, weight, count = sample
        return if @options.mode == "cpu" && %w[idle stalled].include?(state)

        node = (recorded == Model::ROOT) ? Model::ROOT : @nodes.fetch(recorded)
        node = top(Frame::GC) if state == "gc"
        return @own_ms += weight * scale if node == WATCHING

        name = Utf8.scrub(thread)
        @model.add([(node == Model::ROOT) ? top(UNSAMPLED) : node, endpoint, name, state], weight * scale, count)
      end

      #: (String) -> Integer
      def top(name) = @model.node(Model::ROOT, @model.frame(Frame.new(name)), 0)
    end
  end
end
