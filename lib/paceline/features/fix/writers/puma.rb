# frozen_string_literal: true

module Paceline
  module Fix
    module Writers
      # Writes settings into Puma's config file.
      class Puma
        # Lines that add to what the file does, where others replace their like.
        HOOKS = %i[before_fork].freeze #: Array[Symbol]

        # @rbs @source: Source

        #: (Source) -> void
        def initialize(source)
          @source = source
        end

        # Each of the `lines` is one call, such as "workers 2". The last call of a name wins,
        # so a line takes the place of that call if nothing can skip it, and else goes at the end.
        #
        #: (Array[String]) -> Array[Edit]
        def edits(lines)
          present, missing = lines.partition { |line| replaceable(line) }
          replaced = present.filter_map do |line|
            call = replaceable(line)
            @source.replace(call.start_offset, call.end_offset, line) if @source.code(call) != line
          end
          return replaced if missing.empty?

          gap = "\n" unless @source.text.empty? || @source.text.end_with?("\n")
          [*replaced, @source.insert(@source.text.bytesize, "#{gap}#{missing.join("\n")}\n")]
        end

        private

        #: (String) -> Source::node
        def replaceable(line)
          name = line[/\A[\w!]+/].to_s.to_sym
          call = @source.calls.reverse.find { |found| found.name == name && !found.receiver }
          call if call && !HOOKS.include?(name) && @source.ancestors(call).size == 2
        end
      end
    end
  end
end
