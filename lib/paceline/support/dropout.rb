# frozen_string_literal: true

module Paceline
  # A variant failed, or was stopped. A search goes on without it.
  class Dropout < Error
    #: (String, String) -> void
    def initialize(variant, message) = super(message, code: :dropped, variant: variant)

    #: () -> String
    def variant = super.to_s

    #: () -> Hash[String, untyped]
    def to_ending = super.merge("dropout" => variant)
  end
end
