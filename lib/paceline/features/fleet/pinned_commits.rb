# frozen_string_literal: true

module Paceline
  module Fleet
    # What a node needs to get the same commits as the machine that started the run.
    class PinnedCommits < Run::Record
      def url = required("url") #: String
      def head = required("head") #: String

      # The commit that each branch or tag stood for.
      def refs = required("refs") #: Hash[String, String]
    end
  end
end
