# frozen_string_literal: true

module Paceline
  module Profile
    # A profile for KCachegrind: each method's cost by line, and that of its calls.
    class Callgrind
      VIEWER = "KCachegrind"
      FILE = "callgrind.out.paceline"

      # @rbs @model: Model
      # @rbs @options: Options
      # @rbs @names: Hash[Array[String], Integer]

      #: (Result) -> void
      def initialize(result)
        @model = result.capture.model
        @options = result.options
        @names = {}
      end

      #: () -> String
      def to_s
        costs = by_node { |weight, _| (weight * ((@options.unit == "ms") ? 1e6 : 1)).round }
        counts = by_node { |_, count| count }
        totals = Tree.accumulate(@model.parents, costs)
        counts = Tree.accumulate(@model.parents, counts) unless @options.exact?
        used = totals.each_index.select { |node| totals.fetch(node).positive? || counts.fetch(node).positive? }
        calls = used.reject { |node| @model.parents[node] == Model::ROOT }
          .group_by { |node| @model.funcs[@model.parents.fetch(node)] }
        methods = used.group_by { |node| @model.funcs.fetch(node) }.flat_map do |func, nodes|
          ["", *naming(func, "fl", "fn"), *own_lines(nodes, costs), *call_lines(calls[func].to_a, counts, totals)]
        end
        ["# callgrind format", "version: 1", "creator: Paceline #{VERSION}", "positions: line",
          "events: #{(@options.unit == "ms") ? "Nanoseconds" : "Objects"}", "summary: #{costs.sum}", *methods, ""].join("\n")
      end

      private

      #: () { (Float, Integer) -> Integer } -> Array[Integer]
      def by_node
        Array.new(@model.parents.size, 0).tap { |sums| @model.samples.each { |key, sum| sums[key[0]] += yield(sum[0], sum[1]) } }
      end

      #: (Array[Integer], Array[Integer]) -> Array[String]
      def own_lines(nodes, costs)
        nodes.group_by { |node| line(node) }.map { |number, same| "#{number} #{same.sum { |node| costs.fetch(node) }}" }
      end

      # A sampler cannot count calls, so its samples stand in for them.
      #
      #: (Array[Integer], Array[Integer], Array[Integer]) -> Array[String]
      def call_lines(nodes, counts, totals)
        nodes.group_by { |node| [@model.funcs.fetch(node), line(@model.parents.fetch(node))] }.flat_map do |key, same|
          times = [same.sum { |node| counts.fetch(node) }, 1].max
          [*naming(key.fetch(0), "cfl", "cfn"), "calls=#{times} #{@model.frames.fetch(key.fetch(0)).line.to_i}",
            "#{key.fetch(1)} #{same.sum { |node| totals.fetch(node) }}"]
        end
      end

      #: (Integer) -> Integer
      def line(node) = @model.lines.fetch(node).nonzero? || @model.frames.fetch(@model.funcs.fetch(node)).line.to_i

      #: (Integer, String, String) -> Array[String]
      def naming(func, file_key, name_key)
        frame = @model.frames.fetch(func)
        ["#{file_key}=#{short("file", frame.file || frame.origin || "(C)")}", "#{name_key}=#{short("name", frame.name)}"]
      end

      # A name is written once, and then goes by its number.
      #
      #: (String, String) -> String
      def short(kind, text)
        known = @names[[kind, text]]
        known ? "(#{known})" : "(#{@names[[kind, text]] = @names.size + 1}) #{Figures.printable(text)}"
      end
    end
  end
end
