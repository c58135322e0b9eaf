# frozen_string_literal: true

module Paceline
  module Profile
    # Adds what the probe recorded in one process to a model. It leaves out the server's frames
    # above each request, the probe's own frames, and idle threads.
    class Recording
      # The probe runs each request inside a method with a number in its name: the request's mark.
      MARK = /paceline_request_(\d+)\z/

      # Time in the probe's query watcher is not the app's. Such a frame or node gets this number.
      WATCHER = -2
      WATCHER_FILE = "/paceline_probe/query.rb"

      UNSAMPLED = "(between samples)"

      # The requests with one mark, and their time by the clock.
      Request = Struct.new(
        :mark, #: Integer
        :endpoint, #: Integer
        :thread, #: String
        :ms #: Float
      )

      # @rbs @raw: Sandbox::Channel::message
      # @rbs @options: Options
      # @rbs @model: Model
      # @rbs @probe_ms: Float

      # For each recorded node: the model's node, and the mark of its request.
      # @rbs @nodes: Hash[Integer, Integer]
      # @rbs @marks: Hash[Integer, Integer?]

      #: (Sandbox::Channel::message, Options, Model) -> void
      def initialize(raw, options, model)
        @raw = raw
        @options = options
        @model = model
        @nodes = {Model::ROOT => Model::ROOT}
        @marks = {}
        @probe_ms = 0.0
      end

      # Returns the milliseconds that the probe itself took.
      #
      #: () -> Float
      def import
        read_nodes
        by_mark = samples.group_by { |sample| @marks[sample.node] }
        by_mark[nil].to_a.each { |sample| add(sample) if counts_outside_requests?(sample) }
        requests.group_by(&:endpoint).each_value { |same| add_requests(same, by_mark) }
        @probe_ms
      end

      private

      #: () -> Array[Sample]
      def samples
        @raw.fetch("samples").map do |node, thread, state, weight, times|
          Sample.new(node, nil, thread, state, weight.to_f, times)
        end
      end

      #: () -> Array[Request]
      def requests
        @raw.fetch("requests").map do |mark, (endpoint, thread, _, ms)|
          Request.new(mark, endpoint, thread, ms)
        end
      end

      #: () -> void
      def read_nodes
        reader = FrameReader.new(@raw)
        funcs = @raw.fetch("frames").map { |name, path, line| func(reader, name, path, line) }
        marks = @raw.fetch("frames").map { |name, _| name.to_s.b[MARK, 1]&.to_i }
        @raw.fetch("nodes").each_slice(3).with_index do |(parent, frame, line), node|
          @marks[node] = marks[frame] || @marks[parent]
          above = @nodes.fetch(parent)
          @nodes[node] = marks[frame] ? Model::ROOT : below(above, funcs[frame], line)
        end
      end

      # Nil for a frame of the probe that only passes a call on.
      #
      #: (FrameReader, String?, String?, Integer?) -> Integer?
      def func(reader, name, path, line)
        return @model.frame(Frame.new(name.to_s, nil, nil, path)) if @options.native?

        in_probe = path&.b&.start_with?("#{@raw.fetch("probe")}/".b)
        return @model.frame(reader.frame(name, path, line)) unless in_probe

        WATCHER if path.to_s.end_with?(WATCHER_FILE)
      end

      #: (Integer, Integer?, Integer) -> Integer
      def below(above, func, line)
        return WATCHER if above == WATCHER || func == WATCHER

        func ? @model.node(above, func, line) : above
      end

      # Between requests only work counts. In wall mode, only Vernier can tell work from waiting.
      #
      #: (Sample) -> bool
      def counts_outside_requests?(sample)
        return sample.thread == "main" || sample.state != "idle" if @options.scope != "requests"
        return false if @options.mode == "wall" && @options.profiler != "vernier"

        %w[running gc].include?(sample.state) && sample.thread != "paceline probe"
      end

      # Adds the requests of one endpoint.
      #
      #: (Array[Request], Hash[Integer?, Array[Sample]]) -> void
      def add_requests(requests, by_mark)
        samples = requests.flat_map do |request|
          by_mark[request.mark].to_a.each do |sample|
            sample.endpoint = request.endpoint
            sample.thread = request.thread
          end
        end
        samples = scale_to_clock(samples, requests) if @options.mode == "wall" && !@options.exact?
        samples.each { |sample| add(sample) }
      end

      # The clock says how long the requests took. The samples only divide that time.
      #
      #: (Array[Sample], Array[Request]) -> Array[Sample]
      def scale_to_clock(samples, requests)
        if samples.none? { |sample| sample.weight.positive? }
          return requests.map do |request|
            Sample.new(Model::ROOT, request.endpoint, request.thread, "running", request.ms, 0)
          end
        end

        clocked = requests.sum(0.0, &:ms) #: Float
        sampled = samples.sum(0.0, &:weight) #: Float
        samples.each { |sample| sample.weight *= clocked / sampled }
      end

      # GC runs in whichever method happens to allocate next, so it gets a top frame of its own.
      #
      #: (Sample) -> void
      def add(sample)
        return if @options.mode == "cpu" && %w[idle stalled].include?(sample.state)

        node = (sample.state == "gc") ? top(Frame::GC) : @nodes.fetch(sample.node)
        return @probe_ms += sample.weight if node == WATCHER

        node = top(UNSAMPLED) if node == Model::ROOT
        @model.add(sample, node: node, thread: Utf8.scrub(sample.thread))
      end

      #: (String) -> Integer
      def top(name) = @model.node(Model::ROOT, @model.frame(Frame.new(name)), 0)
    end
  end
end
