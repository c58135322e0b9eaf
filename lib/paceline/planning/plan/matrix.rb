# frozen_string_literal: true

module Paceline
  module Plan
    # Makes the variants from --vary, --variant and --set, or from the file's keys.
    class Matrix
      LIMIT = 64

      # @rbs!
      #   type choice = [String?, Array[Knobs::Knob]]

      # @rbs @flags: Hash[String, untyped]
      # @rbs @keys: Hash[String, Node]
      # @rbs @values: Hash[String, Array[String]]

      #: (Hash[String, untyped], Hash[String, Node]) -> void
      def initialize(flags, keys)
        @flags = flags
        @keys = keys
        @values = {}
      end

      # Every combination; the first is the baseline.
      #
      #: () -> Array[Variant]
      def variants
        axes = flag_axes
        axes = file_axes if axes.empty?
        check(axes)
        start = [[nil, []]] #: Array[choice]
        named(axes.reduce(start) { |combined, axis| combined.product(axis).map { |left, right| join(left, right) } })
      end

      # The subject with only the knobs that are set for all.
      #
      #: () -> Array[Variant]
      def single = named([[nil, []]])

      private

      #: () -> Array[Array[choice]]
      def flag_axes
        axes = each_flag("vary") do |text|
          name, values = assignment(text, "jit=off,yjit")
          values = values.split(/(?<!\\),/, -1).map { |value| value.gsub("\\,", ",") }
          axis((values.empty? ? [""] : values).map { |value| knob(name, value) })
        end
        [each_flag("variant") { |text| flag_variant(text) }, *axes].reject(&:empty?)
      end

      #: (String) -> choice
      def flag_variant(text)
        name, knobs = text.match(/\A([^:=]+)(?::(.*))?\z/m)&.captures || [nil, text]
        [name, knobs.to_s.split(/,(?=\s*\w[\w.-]*=)/).map { |part| flag_knob(part, "old:jit=off,threads=3") }]
      end

      #: () -> Array[Array[choice]]
      def file_axes
        varied = @keys["vary"]&.pairs.to_a.map do |key, values|
          values.fail!("`#{key.text}` has no values. List them like [a, b].") if values.items.empty?
          values.items.map { |value| file_knob(key, value) }
        end
        varied.reject! { |knobs| flag_set.map(&:name).include?(knobs.fetch(0).name) }
        listed = @keys["variants"]&.pairs.to_a.map { |name, knobs| [name.text, file_knobs(knobs)] } #: Array[choice]
        [listed, *varied.map { |knobs| axis(knobs) }].reject(&:empty?)
      end

      #: (Node?) -> Array[Knobs::Knob]
      def file_knobs(node) = node&.pairs.to_a.map { |key, value| file_knob(key, value) }

      #: (Node, Node) -> Knobs::Knob
      def file_knob(key, value)
        key.locate { Knobs::Knob.kind(key.text) }
        value.locate { knob(key.text, value.text, File.dirname(value.path)) }
      end

      #: () -> Array[Knobs::Knob]
      def flag_set = each_flag("set") { |text| flag_knob(text, "threads=3") }

      #: (String, String) -> Knobs::Knob
      def flag_knob(text, example)
        name, value = assignment(text, example)
        knob(name, value)
      end

      # Values that are masked alike are numbered in the order in which they are given.
      #
      #: (String, String, ?String) -> Knobs::Knob
      def knob(name, value, base = Dir.pwd)
        made = Knobs::Knob.build(name, value, base: base)
        alike = @values[made.to_s] = @values[made.to_s].to_a | [made.value]
        place = alike.index(made.value).to_i
        made.number = place + 1 if place.positive?
        made
      end

      #: (Array[Knobs::Knob]) -> Array[choice]
      def axis(knobs) = knobs.map { |knob| [knob.to_s, [knob]] }

      #: (choice, choice) -> choice
      def join(left, right) = [[left[0], right[0] || right[1].join(",")].compact.join(","), left[1] + right[1]]

      #: (Array[Array[choice]]) -> void
      def check(axes)
        count = axes.map(&:size).reduce(1, :*)
        raise InputError, "That makes #{count} variants, and the limit is #{LIMIT}. Vary fewer knobs at once." if count > LIMIT

        names = axes.flat_map { |axis| axis.flat_map { |_, knobs| knobs.map(&:name) }.uniq }
        twice = names.find { |name| names.count(name) > 1 }
        raise InputError, "`#{twice}` is varied twice. Give all its values at once: --vary #{twice}=A,B." if twice
      end

      # A variant's own knobs win over those set for all.
      #
      #: (Array[choice]) -> Array[Variant]
      def named(choices)
        common = file_knobs(@keys["set"]) + flag_set
        all = choices.map do |name, own|
          knobs = (common + own).to_h { |knob| [knob.name, knob] }.values
          name ||= knobs.empty? ? "app" : knobs.join(",")
          Variant.new(name, knobs)
        end
        Variant.numbered(all)
      end

      #: [T] (String) { (String) -> T } -> Array[T]
      def each_flag(name)
        Array(@flags[name]).map { |text| InputError.about("--#{name}") { yield text } }
      end

      #: (String, String) -> [String, String]
      def assignment(text, example)
        name, sign, value = text.partition("=")
        raise InputError, "`#{text}` has no `=`. Write it like #{example}." if sign.empty?

        [name.strip, value]
      end
    end
  end
end
