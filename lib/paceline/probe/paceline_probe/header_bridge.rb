# frozen_string_literal: true

module PacelineProbe
  # Rack 3 gives a header's values as an array. Servers from before it print that
  # array as Ruby would, which loses the session; they want lines of one string.
  module HeaderBridge
    # @rbs self.@reported: bool?

    #: (untyped, String) -> untyped
    def self.join(headers, server)
      return headers unless headers.is_a?(Hash) && headers.any? { |_, value| value.is_a?(Array) }

      PacelineProbe.report("bridge", server) unless @reported
      @reported = true
      headers.map { |name, value| [name, value.is_a?(Array) ? value.join("\n") : value] }.to_h
    end
  end
end
