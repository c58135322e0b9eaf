# frozen_string_literal: true

module Paceline
  module Plan
    # Turns the keyword arguments of the Ruby API into the flags that a plan is read from.
    module Keywords
      # These are fractions in Ruby, and percentages on the command line.
      FRACTIONS = %i[margin confidence allow_errors].freeze #: Array[Symbol]
      VARIANTS_EXAMPLE = 'variants: {old: {ref: "main"}, new: {ref: "HEAD"}}'

      # Where --variant splits its knobs.
      NEXT_KNOB = /,\s*\w[\w.-]*=/

      class << self
        # `known` are the names that the caller accepts.
        #
        #: (Hash[Symbol, untyped], Array[Symbol]) -> Hash[String, untyped]
        def settings(options, known)
          unknown = (options.keys - known).first
          if unknown
            hint = Spelling.hint(unknown.to_s, known.map(&:to_s))
            raise ArgumentError, "`#{unknown}` is no option. #{hint}"
          end

          options.compact.to_h { |name, value| [name.to_s, setting(name, value)] }
        end

        #: (vary: untyped, variants: untyped, set: untyped) -> Hash[String, untyped]
        def knobs(vary:, variants:, set:)
          varied = pairs(vary, "vary: {jit: %w[off yjit]}").map { |knob, list| axis(knob, list) }
          named = pairs(variants, VARIANTS_EXAMPLE).map { |name, knobs| variant(name, knobs) }
          common = pairs(set, "set: {threads: 3}").map { |knob, value| "#{knob}=#{value}" }
          {"vary" => varied, "variant" => named, "set" => common}.reject { |_, list| list.empty? }
        end

        # Raises bad input as an ArgumentError, as a Ruby caller expects.
        #
        #: [T] () { () -> T } -> T
        def checking
          yield
        rescue InputError => error
          raise ArgumentError, error.message.delete_prefix("--"), cause: nil
        end

        private

        #: (Symbol, untyped) -> String
        def setting(name, value)
          return value.to_s unless FRACTIONS.include?(name) && value.is_a?(Numeric)

          "#{(value.to_s.to_r * 100).to_f}%"
        end

        #: (untyped, String) -> Array[[String, untyped]]
        def pairs(hash, example)
          return hash.map { |key, value| [key.to_s, value] } if hash.is_a?(Hash)

          raise ArgumentError, "Expected a Hash, as in #{example}, and got a #{hash.class}."
        end

        #: (String, untyped) -> String
        def axis(knob, values)
          unless values.is_a?(Array) && !values.empty?
            raise ArgumentError, "vary: `#{knob}` needs an Array of values, " \
              "as in vary: {jit: %w[off yjit]}."
          end

          escaped = values.map { |value| value.to_s.gsub(",") { "\\," } }
          "#{knob}=#{escaped.join(",")}"
        end

        #: (String, untyped) -> String
        def variant(name, knobs)
          unless name.match?(/\A[^:=]+\z/)
            raise ArgumentError, "variants: `#{name}` cannot be a name. Leave out `:` and `=`."
          end

          assignments = pairs(knobs, VARIANTS_EXAMPLE).map { |knob, value| "#{knob}=#{value}" }
          if assignments.any?(NEXT_KNOB)
            raise ArgumentError, "variants: a value of `#{name}` has a comma before `word=`, " \
              "which would be read as another knob. Give that value with vary: or set:."
          end

          assignments.empty? ? name : "#{name}:#{assignments.join(",")}"
        end
      end
    end
  end
end
