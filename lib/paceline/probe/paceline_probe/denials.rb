# frozen_string_literal: true

module PacelineProbe
  # Tells Paceline of the files that Ruby was denied, as the app may hide the error.
  module Denials
    SEEN = [] #: Array[String]
    MOST = 50

    #: (String) -> void
    def self.report(message)
      return if SEEN.size >= MOST || SEEN.include?(message)

      SEEN << message
      PacelineProbe.report("denied", message)
    rescue SystemCallError
      nil
    end

    # An overlay raises EOVERFLOW for a file of another user.
    [Errno::EACCES, Errno::EROFS, Errno::EOVERFLOW].each do |error|
      Hooks.after(error, :initialize) { Denials.report(to_s) }
    end
  end
end
