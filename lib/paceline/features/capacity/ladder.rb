# frozen_string_literal: true

module Paceline
  module Capacity
    # The loads to try. A list is tried in order. In a range, the load doubles until the target
    # is missed, and then the gap is halved.
    class Ladder
      # @rbs!
      #   type load = Integer | Float

      USERS = "1..1024"

      # The search ends when the gap is within this share of the load that held.
      CLOSE = 0.1

      # A single rate is the highest step. This many doublings lead up to it.
      DOUBLINGS = 5

      # `users` or `rate`.
      attr_reader :unit #: String

      # @rbs @steps: Array[load]
      # @rbs @search: bool

      # Each is a range such as "1..64", or steps such as "5,10,20".
      #
      #: (?users: String?, ?rate: String?) -> Ladder
      def self.read(users: nil, rate: nil)
        if users && rate
          raise InputError.new("Give either users or a rate, not both.", code: :bad_usage)
        end

        unit = rate ? "rate" : "users"
        begin
          new(unit, rate || users || USERS)
        rescue InputError => error
          raise InputError.new("--#{unit}: #{error.message}", code: :bad_value, flag: "--#{unit}",
            remedy: "Write a range like 1..64, or steps like 5,10,20.")
        end
      end

      #: (String, String) -> void
      def initialize(unit, text)
        @unit = unit
        @search = !text.include?(",")
        @steps = @search ? doublings(text) : text.split(",", -1).map { read(_1) }.sort.uniq
      end

      #: () -> load
      def first = @steps.fetch(0)

      # The next load, given the highest that held and the lowest that missed. Nil at the end.
      #
      #: (load?, load?) -> load?
      def after(held, missed)
        return @steps.find { |step| step > (held || 0) } unless missed
        return unless @search && held && missed.to_f > held.to_f * (1 + CLOSE)

        middle = (held.to_f + missed.to_f) / 2
        return format("%.3g", middle).to_f if unit == "rate"

        middle.floor if middle.floor > held
      end

      private

      #: (String) -> load
      def read(text)
        value = Plan::Setting::ALL.find { |setting| setting.name == unit }&.read(text)
        return value if value.is_a?(Integer) || value.is_a?(Float)

        raise ArgumentError, "`#{unit}` is no unit of load"
      end

      #: (String) -> Array[load]
      def doublings(text)
        bottom, dots, top = text.rpartition("..")
        last = read(top)
        lowest = (unit == "rate") ? [last.to_f / 2**DOUBLINGS, 1.0].max.clamp(..last.to_f) : 1
        step = dots.empty? ? lowest : read(bottom) #: load
        raise InputError.new("`#{text}` runs backward.", code: :bad_value) if step > last

        steps = [step]
        while step < last
          step = (step * 2 > last) ? last : step * 2
          steps << step
        end
        steps
      end
    end
  end
end
