# frozen_string_literal: true

module Paceline
  module Fix
    # Why a patch is dropped. `cause` is a word for scripts, and docs/fix.md lists them.
    # `reason` is a sentence, and `diff` has a few lines that show a changed page.
    class Rejection
      attr_reader :cause #: Symbol
      attr_reader :reason #: String
      attr_reader :diff #: Array[String]

      #: (Symbol, String, ?Array[String]) -> void
      def initialize(cause, reason, diff = [])
        @cause = cause
        @reason = reason
        @diff = diff
      end

      #: () -> Run::Record::json
      def to_h = {"cause" => cause.to_s, "reason" => reason, "diff" => diff}
    end
  end
end
