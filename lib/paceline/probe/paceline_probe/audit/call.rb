# frozen_string_literal: true

module PacelineProbe
  module Audit
    # One call into Active Record. Building a statement and its records often
    # takes longer than the database does, and a remedy gains that too.
    class Call
      # Without the calls inside it.
      attr_accessor :ms #: Float

      # The part of that in which records were built.
      attr_accessor :building_ms #: Float
      attr_accessor :statements #: Integer
      attr_accessor :records #: Array[untyped]

      # Rails' object for the association that was asked, and whether it was loaded whole.
      attr_accessor :association #: untyped
      attr_accessor :whole #: bool

      #: () -> void
      def initialize
        @ms = @building_ms = 0.0
        @statements = 0
        @records = []
        @association = nil
        @whole = false
      end
    end
  end
end
