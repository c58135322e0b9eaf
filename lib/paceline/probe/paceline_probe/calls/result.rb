# frozen_string_literal: true

module PacelineProbe
  class Calls
    # Turns what a snippet returns into plain data, to be compared as a response is. It calls no
    # `inspect`, which could run queries or show a record's private columns. Its garbage would
    # bring on GCs, so it describes only the first values, and adds the others up.
    class Result
      SHOWN = 100
      DEEPEST = 8
      LONGEST_TEXT = 1000
      MODULUS = (1 << 31) - 1 #: Integer

      # Whatever a value does to `class`.
      CLASS = Kernel.instance_method(:class) #: UnboundMethod

      # @rbs @left: Integer

      class << self
        # A string stays whole, as it may be a page.
        #
        #: (untyped) -> untyped
        def describe(value)
          (String === value) ? String.new(value) : new.plain(value, 0)
        end

        # The relations in a value that have not run their query yet.
        #
        #: (untyped, ?Array[untyped], ?Integer) -> Array[untyped]
        def unloaded(value, found = [], depth = 0)
          if relation?(value)
            found << value if !value.loaded? || (value.respond_to?(:scheduled?) && value.scheduled?)
          elsif depth < DEEPEST
            parts = (Hash === value) ? value.values : value
            nested = Array === parts || Struct === parts
            parts.each { |part| unloaded(part, found, depth + 1) } if nested
          end
          found
        end

        #: (untyped) -> boolish
        def relation?(value)
          defined?(::ActiveRecord::Relation) && ::ActiveRecord::Relation === value
        end
      end

      #: () -> void
      def initialize
        @left = SHOWN
      end

      #: (untyped, Integer) -> untyped
      def plain(value, depth)
        @left -= 1
        parts = parts(value) if depth < DEEPEST
        return scalar(value) unless parts

        shown = [] #: Array[untyped]
        parts.each do |part|
          break if @left <= 0

          shown << ((Hash === parts) ? pair(part, depth) : plain(part, depth + 1))
        end
        rest = rest(parts, shown.size, depth)
        (Hash === parts) ? shown.to_h.merge(rest) : shown + [rest].reject(&:empty?)
      end

      private

      # The value as an array or a hash, if it is like one.
      #
      #: (untyped) -> untyped
      def parts(value)
        case value
        when Array, Hash then value
        when Struct then value.to_h
        when String, Numeric, Symbol, nil then nil
        else
          return value.to_h if defined?(Data.define) && Data === value

          rows = defined?(::ActiveRecord::Result) && ::ActiveRecord::Result === value
          set = defined?(Set) && Set === value
          value.to_a if rows || set || (Result.relation?(value) && value.loaded?)
        end
      end

      #: (Array[untyped], Integer) -> [String, untyped]
      def pair(entry, depth)
        key = plain(entry[0], depth + 1)
        [key.to_s, plain(entry[1], depth + 1)]
      end

      #: (untyped) -> untyped
      def scalar(value)
        case value
        when nil, true, false, Integer then value
        when Float then value.finite? ? value : value.to_s
        when String then text(value)
        when Symbol, Numeric, Range, Time then text(value.to_s)
        when Module then value.name
        else
          return value.to_s if defined?(Date) && Date === value

          [CLASS.bind(value).call.name, id(value)].compact.join(" ")
        end
      end

      #: (String) -> String
      def text(string)
        utf8 = String.new(string).force_encoding("UTF-8")
        return utf8 if utf8.bytesize <= LONGEST_TEXT && utf8.valid_encoding?

        "#{string.bytesize} bytes with the checksum #{Zlib.crc32(string).to_s(36)}"
      end

      # A query may have left the primary key out.
      #
      #: (untyped) -> untyped
      def id(value)
        value.id if defined?(::ActiveRecord::Core) && ::ActiveRecord::Core === value
      rescue
        nil
      end

      #: (untyped, Integer, Integer) -> Hash[String, untyped]
      def rest(parts, shown, depth)
        return {} if shown == parts.size

        {"more" => parts.size - shown, "checksum" => checksum(parts.drop(shown), depth).to_s(36)}
      end

      #: (untyped) -> boolish
      def day?(value)
        defined?(Date) && Date === value && !value.respond_to?(:sec_fraction)
      end

      # Times are left out, as they differ between any two runs.
      #
      #: (untyped, Integer) -> Integer
      def checksum(value, depth)
        case value
        when Integer then value % MODULUS
        when String then Zlib.crc32(value)
        when Symbol, Numeric, Range, Module, true, false then Zlib.crc32(value.to_s)
        when nil then 0
        else
          return Zlib.crc32(value.to_s) if day?(value)

          parts = parts(value) if depth <= DEEPEST
          return checksum(id(value), depth + 1) unless parts

          parts.reduce(1) { |sum, part| (sum * 257 + checksum(part, depth + 1)) % MODULUS }
        end
      end
    end
  end
end
