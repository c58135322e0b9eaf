# frozen_string_literal: true

module Paceline
  module Profile
    # A profile for KCachegrind: each method's cost by line, and the cost of its calls.
    class Callgrind
      # @rbs @model: Model
      # @rbs @options: Options
      # @rbs @names: Hash[Array[String], Integer]

      # For each node. The format allows only whole numbers, so these are rounded.
      # @rbs @costs: Array[Float]
      # @rbs @totals: Array[Float]
      # @rbs @counts: Array[Float]

      # A sampler cannot count calls, so the samples in and below a node stand in for them.
      #
      #: (Result) -> void
      def initialize(result)
        @model = result.capture.model
        @options = result.options
        @names = {}
        @costs = by_node { |sample| (sample.weight * (@options.time? ? 1e6 : 1.0)).round }
        @totals = Tree.accumulate(@model.parents, @costs)
        @counts = by_node(&:times)
        @counts = Tree.accumulate(@model.parents, @counts) unless @options.exact?
      end

      #: () -> String
      def to_s
        used = @totals.each_index.select do |node|
          @totals.fetch(node).positive? || @counts.fetch(node).positive?
        end
        called = used.reject { |node| parent(node) == Model::ROOT }
        calls = called.group_by { |node| func(parent(node)) }
        methods = used.group_by { |node| func(node) }.flat_map do |func, nodes|
          ["", *naming(func, "fl", "fn"), *own_lines(nodes), *call_lines(calls[func].to_a)]
        end
        [*header, *methods, ""].join("\n")
      end

      private

      #: () -> Array[String]
      def header
        ["# callgrind format", "version: 1", "creator: Paceline #{VERSION}", "positions: line",
          "events: #{@options.time? ? "Nanoseconds" : "Objects"}", "summary: #{@costs.sum.to_i}"]
      end

      #: () { (Sample) -> Integer } -> Array[Float]
      def by_node
        sums = Array.new(@model.parents.size, 0.0)
        @model.samples.each { |sample| sums[sample.node] += yield(sample) }
        sums
      end

      #: (Array[Integer]) -> Array[String]
      def own_lines(nodes)
        nodes.group_by { |node| line(node) }.map { |line, same| "#{line} #{sum(@costs, same)}" }
      end

      #: (Array[Integer]) -> Array[String]
      def call_lines(nodes)
        nodes.group_by { |node| [func(node), line(parent(node))] }.values.flat_map do |same|
          node = same.fetch(0)
          [*naming(func(node), "cfl", "cfn"),
            "calls=#{[sum(@counts, same), 1].max} #{first_line(node)}",
            "#{line(parent(node))} #{sum(@totals, same)}"]
        end
      end

      #: (Array[Float], Array[Integer]) -> Integer
      def sum(values, nodes) = nodes.sum { |node| values.fetch(node).to_i }

      #: (Integer) -> Integer
      def parent(node) = @model.parents.fetch(node)

      #: (Integer) -> Integer
      def func(node) = @model.funcs.fetch(node)

      #: (Integer) -> Integer
      def line(node) = @model.lines.fetch(node).nonzero? || first_line(node)

      #: (Integer) -> Integer
      def first_line(node) = @model.frames.fetch(func(node)).line.to_i

      #: (Integer, String, String) -> Array[String]
      def naming(func, file_key, name_key)
        frame = @model.frames.fetch(func)
        file = frame.file || frame.origin || "(C)"
        ["#{file_key}=#{short("file", file)}", "#{name_key}=#{short("name", frame.name)}"]
      end

      # A name is written out once. After that, its number stands for it.
      #
      #: (String, String) -> String
      def short(kind, text)
        known = @names[[kind, text]]
        return "(#{known})" if known

        number = @names[[kind, text]] = @names.size + 1
        "(#{number}) #{Figures.printable(text)}"
      end
    end
  end
end
