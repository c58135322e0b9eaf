# frozen_string_literal: true

module Paceline
  module Capacity
    # The target that a load must hold: limits on times, and on the share of failures.
    class Slo
      ERRORS = 0.01
      TIME = /\A(p\d\d?(\.\d+)?|mean|max)\z/

      # Milliseconds by names like `p99`, and a fraction for `errors`.
      attr_reader :limits #: Hash[String, Float]

      #: (Array[String]) -> Slo
      def self.read(texts)
        limits = texts.flat_map { |text| text.split(",") }.to_h do |part|
          name, _, value = part.downcase.partition(/<=|[=<:]/).map(&:strip)
          [name.to_s, InputError.about("--slo") { limit(name.to_s, value.to_s) }]
        end
        new(limits.merge("errors" => limits.fetch("errors", ERRORS)))
      end

      # A time needs its unit. A bare number would be seconds, but often means milliseconds.
      #
      #: (String, String) -> Float
      def self.limit(name, value)
        return Quantity.fraction(value, 0.0..100.0) if name == "errors"

        unless name.match?(TIME)
          raise InputError.new("`#{name}` is no target.", code: :bad_value,
            remedy: "Write it like p99=300ms, mean=50ms, max=2s or errors=0.5%.")
        end
        unless value.match?(/[a-z]\z/)
          raise InputError.new("`#{name}` needs a time with a unit, as in #{name}=300ms.",
            code: :bad_value)
        end

        (Quantity.seconds(value) * 1000).round(6).to_f
      end
      private_class_method :limit

      #: (Hash[String, Float]) -> void
      def initialize(limits)
        @limits = limits
      end

      # What a step missed, in words.
      #
      #: (Run::Measurement) -> Array[String]
      def misses(step)
        slow = limits.except("errors").filter_map do |name, limit|
          time = time(name, step)
          "#{name} was #{Figures.number(time)} ms" if time && time > limit
        end
        failed = "#{Figures.percent(step.error_share)} of requests failed" if too_many_errors?(step)
        [failed, *slow, ("the rate was not sustained" unless step.sustained?)].compact
      end

      # A step's milliseconds for a name such as `p99` or `mean`.
      #
      #: (String, Run::Measurement) -> Float?
      def time(name, step)
        times = step.tally.times
        case name
        when "mean" then times.mean
        when "max" then times.max
        else times.percentile(name.delete_prefix("p").to_f)
        end
      end

      #: (Run::Measurement) -> bool
      def too_many_errors?(step) = too_many?(step.error_share)

      # Whether the server's own error statuses are enough to miss the target.
      #
      #: (Run::Measurement) -> bool
      def refused?(step) = too_many?(step.per_request(step.tally.failures[[:kind, :status]].to_f))

      #: () -> bool
      def timed? = limits.except("errors").any?

      #: () -> String
      def to_s
        errors = limits.fetch("errors")
        times = limits.except("errors").map { |name, limit| "#{name} within #{"%g" % limit} ms" }
        failures = errors.zero? ? "no failures" : "under #{Figures.share(errors)} failing"
        [*times, failures].join(", ")
      end

      private

      #: (Float) -> bool
      def too_many?(share) = share.positive? && share >= limits.fetch("errors")
    end
  end
end
