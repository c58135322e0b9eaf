# frozen_string_literal: true

module Paceline
  # A variant failed, or was stopped. A search goes on without it.
  class Dropout < Error
    attr_reader :variant #: String

    #: (String, String) -> void
    def initialize(variant, message)
      super(message)
      @variant = variant
    end

    #: () -> Hash[String, untyped]
    def to_ending = super.merge("dropout" => variant)
  end
end
