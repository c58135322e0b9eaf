# frozen_string_literal: true

module Paceline
  module Profile
    # The differential flame graph: the stacks of both variants as one tree. Only the methods
    # that changed have a colour.
    class DiffFlameGraph
      NODES = 20_000

      # @rbs @difference: Difference
      # @rbs @model: Model
      # @rbs @requests: Integer

      # In the merged model, a sample's thread names its side.
      #
      #: (Difference, Array[[Capture, Capture]]) -> void
      def initialize(difference, pairs)
        @difference = difference
        @requests = pairs.sum { |before, _| before.requests.values.sum }
        @model = Model.new
        pairs.each do |before, after|
          @model.merge!(before.model, before.timed_samples, thread: "before")
          @model.merge!(after.model, after.timed_samples, thread: "after")
        end
      end

      #: (Options, String) -> Report::Exhibit
      def exhibit(options, baseline)
        graph = FlameGraph.new(@model, limit: NODES)
        name = @difference.name
        more = {"units" => @requests, "sides" => [baseline, name], "moved" => changes(graph).to_a}
        Report::Exhibit.new(
          title: "Where #{name} differs from #{baseline}", chart: nil, widget: "profile",
          caption: "A frame is as wide as its time in both together. " \
            "Orange got slower and green faster, beyond the noise. Click to zoom in.",
          data: graph.to_h(options).merge(more)
        )
      end

      private

      # The change in milliseconds, by drawn node.
      #
      #: (FlameGraph) -> Hash[Integer, Float]
      def changes(graph)
        changed = @difference.changed_methods.to_h { |frame, _| [frame.key, true] }
        changed[Frame.new(Frame::GC).key] = true if @difference.parts.fetch("gc").beyond_noise?
        attribution = Attribution.new(@model)
        sums = Hash.new(0.0) #: Hash[Integer, Float]
        @model.samples.each do |sample|
          frames = [attribution.frame(sample.node), *attribution.owners(sample.node)]
          next unless frames.any? { |frame| changed[frame.key] }

          sums[graph.node_of(sample)] += (sample.thread == "after") ? sample.weight : -sample.weight
        end
        sums
      end
    end
  end
end
