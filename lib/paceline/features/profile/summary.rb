# frozen_string_literal: true

module Paceline
  module Profile
    # A profile's weight by method, line, gem, part, endpoint and thread, the heaviest first.
    class Summary
      # A method's weight without and with what it calls, and its samples or calls.
      Row = Struct.new(
        :frame, #: Frame
        :own, #: Float
        :total, #: Float
        :times #: Integer
      )

      attr_reader :tree #: Tree
      attr_reader :total #: Float

      # @rbs @model: Model
      # @rbs @charges: Charges
      # @rbs @rows: Array[Row]?

      #: (Model) -> void
      def initialize(model)
        @model = model
        @tree = Tree.new(model)
        @charges = Charges.new(model)
        @total = model.total
      end

      #: () -> Integer
      def count = tree.counts.sum

      #: () -> Array[Row]
      def rows = (@rows ||= gather.sort_by { |row| [-row.own, -row.times] })

      # Each of the app's lines with the libraries that it calls. Where no line of the app is involved, a library's.
      #
      #: () -> Hash[[Frame, Integer], Float]
      def lines
        found = @model.weights do |key|
          node = @charges.app[key[0]] || @charges.code[key[0]]
          [@charges.frame(node), @model.lines.fetch(node)] if node && @model.lines.fetch(node).positive?
        end
        found.except(nil) #: untyped
      end

      # C code counts for the Ruby that called it.
      #
      #: () -> Hash[String, Float]
      def gems
        @model.weights do |key|
          @charges.code[key[0]]&.then { |node| @charges.frame(node).origin } || ((key[3] == "gc") ? Frame::GC : "(other)")
        end
      end

      #: () -> Hash[String, Float]
      def parts = @model.weights { |key| @charges.part(key[0], key[3]) }

      #: () -> Hash[Integer?, Float]
      def endpoints = @model.weights { |key| key[1] }

      #: () -> Hash[String, Float]
      def threads = @model.weights { |key| key[2] }

      private

      # A method that calls itself counts once toward its total.
      #
      #: () -> Array[Row]
      def gather
        found = Hash.new { |all, func| all[func] = Row.new(tree.frames.fetch(func), 0.0, 0.0, 0) } #: Hash[Integer, Row]
        depths = Hash.new(0) #: Hash[Integer, Integer]
        tree.walk do |node, entering|
          func = tree.funcs.fetch(node)
          depths[func] += entering ? 1 : -1
          next unless entering

          row = found[func]
          row.own += tree.own.fetch(node)
          row.times += tree.counts.fetch(node)
          row.total += tree.totals.fetch(node) if depths[func] == 1
        end
        found.values
      end
    end
  end
end
