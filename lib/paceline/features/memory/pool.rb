# frozen_string_literal: true

module Paceline
  module Memory
    # The slots of one size in Ruby's heap.
    class Pool < Run::Record
      def slot_size = required("slot_size") #: Integer
      def live = required("live") #: Integer
      def free = required("free") #: Integer

      # Adds up the pools of several workers.
      #
      #: (Array[Pool]) -> Array[Pool]
      def self.totals(pools)
        pools.group_by(&:slot_size).map do |size, same|
          new({"slot_size" => size, "live" => same.sum(&:live), "free" => same.sum(&:free)})
        end
      end
    end
  end
end
