# frozen_string_literal: true

module Paceline
  module Fix
    # One way in which the app fetches records, as the probe saw it.
    class Origin < Run::Record
      # An association that was then loaded for each record.
      class Need < Run::Record
        # The associations that lead to it from the fetched records, its own name last.
        def path = required("path") #: Array[String]

        # The subject and the place that the audit's finding has.
        def subject = required("subject") #: String
        def place = required("place") #: String
      end

      def model = required("model") #: String

      # The names of the model's scopes, and of its other class methods.
      def scopes = raw("scopes").to_a #: Array[String]
      def class_methods = raw("class_methods").to_a #: Array[String]

      # Its name, if the records are those of an association.
      def association = raw("association") #: String?

      # The files and lines that built the relation and loaded it, in that order.
      def lines = required("lines") #: Array[[String, Integer]]
      def needs = Need.list(raw("needs")) #: Array[Need]
    end
  end
end
