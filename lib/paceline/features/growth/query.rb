# frozen_string_literal: true

module Paceline
  module Growth
    # One statement of one endpoint in one variant: how often a request runs it, and for how long.
    class Query < Run::Record
      def endpoint = required("endpoint") #: Integer
      def sql = required("sql") #: String
      def ms = required("ms").to_f #: Float
      def count = required("count").to_f #: Float
      def place = raw("file") && "#{raw("file")}:#{raw("line")}" #: String?
    end
  end
end
