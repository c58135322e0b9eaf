# frozen_string_literal: true

require "objspace"

module PacelineProbe
  # Finds where the objects that outlive their request were allocated. Ruby notes
  # the number of collections with each allocation, so a small collection after
  # each request tells the requests apart, with nothing added to their path.
  module Retention
    OURS = File.dirname(__dir__.to_s) #: String
    CLASS = Kernel.instance_method(:class) #: UnboundMethod

    # @rbs self.@endpoints: Hash[Integer, Integer]
    # @rbs self.@since: Integer

    @endpoints = {}
    @since = 0

    class << self
      #: () -> Hash[String, untyped]
      def start
        ObjectSpace.trace_object_allocations_start
        mark(nil)
      end

      # All that was allocated since the last mark belongs to this endpoint, or to none.
      #
      #: (Integer?) -> Hash[String, untyped]
      def mark(endpoint)
        (@since..GC.count).each { |generation| @endpoints[generation] = endpoint } if endpoint
        GC.start(full_mark: false)
        @since = GC.count
        {}
      end

      # For each place: the endpoint, the file, the line, the class, the objects and their bytes.
      #
      #: () -> Hash[String, untyped]
      def finish
        GC.start
        found = Hash.new do |all, place|
          all[place] = [0, 0]
        end #: Hash[Array[untyped], Array[Integer]]
        ObjectSpace.each_object { |object| count(object, found) }
        {"places" => found.map { |place, sums| place + sums }}
      ensure
        ObjectSpace.trace_object_allocations_stop
        ObjectSpace.trace_object_allocations_clear
      end

      private

      #: (untyped, Hash[Array[untyped], Array[Integer]]) -> void
      def count(object, found)
        endpoint = @endpoints[ObjectSpace.allocation_generation(object)] or return
        file = ObjectSpace.allocation_sourcefile(object)
        return if file.nil? || file.start_with?(OURS)

        name = Hooks::NAME.bind(CLASS.bind(object).call).call
        sums = found[[endpoint, file, ObjectSpace.allocation_sourceline(object), name]]
        sums[0] += 1
        sums[1] += ObjectSpace.memsize_of(object)
      end
    end

    Worker::QUESTIONS["trace"] = ->(*) { start }
    Worker::QUESTIONS["mark"] = ->(*arguments) { mark(arguments[0]) }
    Worker::QUESTIONS["retained"] = ->(*) { finish }
  end
end
