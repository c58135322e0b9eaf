# frozen_string_literal: true

module Paceline
  module Profile
    # The differential flame graph: both variants' stacks as one tree, in which only
    # the changes of the listed methods have a colour.
    class DiffFlame
      SIDES = %w[before after].freeze #: Array[String]
      NODES = 20_000

      # @rbs @difference: Difference
      # @rbs @pairs: Array[[Capture, Capture]]

      #: (Difference, Array[[Capture, Capture]]) -> void
      def initialize(difference, pairs)
        @difference = difference
        @pairs = pairs
      end

      #: (Options, String) -> Report::Exhibit
      def exhibit(options, baseline)
        model = merged
        drawing = Drawing.new(model, limit: NODES)
        units = @pairs.sum { |before, _| before.requests.values.sum }
        more = {"units" => units, "sides" => [baseline, @difference.name], "moved" => moved(model, drawing)}
        Report::Exhibit.new(title: "Where #{@difference.name} differs from #{baseline}", chart: nil, widget: "profile",
          caption: "A frame is as wide as its time in both together. " \
            "Orange got slower and green faster, beyond the noise. Click to zoom in.",
          data: drawing.to_h(options).merge(more))
      end

      private

      # A sample's thread gives way to its side.
      #
      #: () -> Model
      def merged
        @pairs.each_with_object(Model.new) do |pair, model|
          pair.zip(SIDES) { |capture, side| model.merge!(capture.model, Ledger.counted(capture.model), thread: side) }
        end
      end

      # Pairs of a drawn node and the change there.
      #
      #: (Model, Drawing) -> Array[untyped]
      def moved(model, drawing)
        listed = @difference.moved.to_h { |frame, _| [frame.key, true] }
        listed[[Frame::GC, nil]] = true if @difference.parts.fetch("gc").real?
        charges = Charges.new(model)
        sums = Hash.new(0.0) #: Hash[Integer, Float]
        model.samples.each do |key, sum|
          next unless [charges.frame(key[0]), *charges.owners(key[0])].any? { |frame| listed[frame.key] }

          sums[drawing.number(drawing.tree.place(key[0]))] += (key[2] == "after") ? sum[0] : -sum[0]
        end
        sums.to_a
      end
    end
  end
end
