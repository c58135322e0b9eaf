# frozen_string_literal: true

module Paceline
  module Plan
    # Makes the variants from --vary, --variant and --set, or from the file's keys.
    class Matrix
      LIMIT = 64

      # A choice is a name and its knobs. An axis is a list of choices, and a variant has one.
      # @rbs!
      #   type choice = [String?, Array[Knobs::Knob]]

      # @rbs @flags: flags
      # @rbs @keys: Hash[String, Node]
      # @rbs @values: Hash[String, Array[String]]

      #: (flags, Hash[String, Node]) -> void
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
        combinations = axes.reduce(start) do |combined, axis|
          combined.product(axis).map { |left, right| join(left, right) }
        end
        named(combinations)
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
        parts = knobs.to_s.split(/,(?=\s*\w[\w.-]*=)/)
        [name, parts.map { |part| flag_knob(part, "old:jit=off,threads=3") }]
      end

      #: () -> Array[Array[choice]]
      def file_axes
        varied = @keys["vary"]&.pairs.to_a.map do |key, values|
          if values.items.empty?
            values.fail!("`#{key.text}` has no values.", remedy: "List them like [a, b].")
          end
          values.items.map { |value| file_knob(key, value) }
        end
        varied.reject! { |knobs| flag_set.map(&:name).include?(knobs.fetch(0).name) }
        listed = @keys["variants"]&.pairs.to_a.map do |name, knobs|
          [name.text, file_knobs(knobs)] #: choice
        end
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

      # Different secrets that would be shown the same are numbered, from the second on.
      #
      #: (String, String, ?String) -> Knobs::Knob
      def knob(name, value, base = Dir.pwd)
        made = Knobs::Knob.build(name, value, base: base)
        alike = @values[made.to_s] = @values[made.to_s].to_a | [made.value]
        number = alike.index(made.value).to_i + 1
        (number == 1) ? made : Knobs::Knob.build(name, value, base: base, number: number)
      end

      #: (Array[Knobs::Knob]) -> Array[choice]
      def axis(knobs) = knobs.map { |knob| [knob.to_s, [knob]] }

      #: (choice, choice) -> choice
      def join(left, right)
        name = [left.first, right.first || right.last.join(",")].compact.join(",")
        [name, left.last + right.last]
      end

      #: (Array[Array[choice]]) -> void
      def check(axes)
        count = axes.map(&:size).reduce(1, :*)
        if count > LIMIT
          raise InputError.new("That makes #{count} variants, and the limit is #{LIMIT}.",
            code: :too_large, remedy: "Vary fewer knobs at once.")
        end

        names = axes.flat_map { |axis| axis.flat_map { |_, knobs| knobs.map(&:name) }.uniq }
        twice = names.find { |name| names.count(name) > 1 }
        return unless twice

        raise InputError.new("`#{twice}` is varied twice.", code: :bad_usage,
          remedy: "Give all its values at once: --vary #{twice}=A,B.")
      end

      # A variant's own knobs win over those set for all.
      # A cluster's node is given `variant_names`, so that its messages use the run's own names.
      #
      #: (Array[choice]) -> Array[Variant]
      def named(choices)
        common = file_knobs(@keys["set"]) + flag_set
        all = choices.map.with_index do |(name, own), index|
          knobs = (common + own).to_h { |knob| [knob.name, knob] }.values
          name ||= knobs.empty? ? "app" : knobs.join(",")
          Variant.new(@flags.dig("variant_names", index) || name, knobs)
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
        if sign.empty?
          raise InputError.new("`#{text}` has no `=`.", code: :bad_value,
            remedy: "Write it like #{example}.")
        end

        [name.strip, value]
      end
    end
  end
end
