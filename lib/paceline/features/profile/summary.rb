# frozen_string_literal: true

module Paceline
  module Profile
    # A profile's weight by method, line, gem, part, endpoint and thread, the heaviest first.
    class Summary
      # `own` leaves out the methods that this one calls. `times` counts samples or calls.
      Row = Struct.new(
        :frame, #: Frame
        :own, #: Float
        :total, #: Float
        :times #: Integer
      )

      Line = Struct.new(
        :frame, #: Frame
        :number #: Integer
      )

      attr_reader :tree #: Tree
      attr_reader :total #: Float

      # @rbs @model: Model
      # @rbs @attribution: Attribution
      # @rbs @rows: Array[Row]?
      # @rbs @line_samples: Hash[Line, Array[Sample]]?

      #: (Model) -> void
      def initialize(model)
        @model = model
        @tree = Tree.new(model)
        @attribution = Attribution.new(model)
        @total = model.total
      end

      #: () -> Integer
      def count = tree.counts.sum

      #: () -> Array[Row]
      def rows = (@rows ||= gather.sort_by { |row| [-row.own, -row.times] })

      # A line of the app includes the libraries that it calls. A library's line is listed only for
      # stacks without app code.
      #
      #: () -> Hash[Line, Float]
      def lines
        weights = line_samples.transform_values { |samples| samples.sum(0.0, &:weight) }
        weights.sort_by { |_, weight| -weight }.to_h
      end

      # The samples that count for each line. Each is moved up to the node of that line.
      #
      #: () -> Hash[Line, Array[Sample]]
      def line_samples
        @line_samples ||= begin
          moved = @model.samples.filter_map { |sample| at_its_line(sample) }
          moved.group_by { Line.new(@attribution.frame(_1.node), @model.lines.fetch(_1.node)) }
        end
      end

      # C code counts for the Ruby code that called it.
      #
      #: () -> Hash[String, Float]
      def gems
        @model.weights do |sample|
          node = @attribution.code[sample.node]
          next @attribution.frame(node).origin.to_s if node

          (sample.state == "gc") ? Frame::GC : "(other)"
        end
      end

      #: () -> Hash[String, Float]
      def parts = @model.weights { |sample| @attribution.part(sample) }

      #: () -> Hash[Integer?, Float]
      def endpoints = @model.weights(&:endpoint)

      #: () -> Hash[String, Float]
      def threads = @model.weights(&:thread)

      private

      #: (Sample) -> Sample?
      def at_its_line(sample)
        node = @attribution.app[sample.node] || @attribution.code[sample.node]
        return unless node && @model.lines.fetch(node).positive?

        moved = sample.dup
        moved.node = node
        moved
      end

      # A method that calls itself counts once toward its total.
      #
      #: () -> Array[Row]
      def gather
        found = {} #: Hash[Integer, Row]
        depths = Hash.new(0) #: Hash[Integer, Integer]
        tree.walk do |node, entering|
          func = tree.funcs.fetch(node)
          depths[func] += entering ? 1 : -1
          next unless entering

          row = (found[func] ||= Row.new(tree.frames.fetch(func), 0.0, 0.0, 0))
          row.own += tree.own.fetch(node)
          row.times += tree.counts.fetch(node)
          row.total += tree.totals.fetch(node) if depths[func] == 1
        end
        found.values
      end
    end
  end
end
