# frozen_string_literal: true

module Paceline
  module Run
    # The settings that a stored run was measured with, and is judged by.
    class Settings < Record
      def metric = Metric.fetch(required("metric")) #: Metric
      def margin = required("margin") #: Float
      def confidence = required("confidence") #: Float
      def budget = required("budget") #: Float
      def seed = raw("seed") #: Integer
      def rounds = raw("rounds") #: Integer?
      def warmup = raw("warmup") #: Integer?

      # A run has users or a rate, never both.
      def users = raw("users") #: Integer?
      def rate = raw("rate") #: Float?
    end
  end
end
