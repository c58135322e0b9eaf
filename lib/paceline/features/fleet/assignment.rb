# frozen_string_literal: true

require "json"

module Paceline
  module Fleet
    # What a job tells its node to do. It is the argument of `paceline round`.
    class Assignment < Run::Record
      #: (String) -> Assignment
      def self.decode(text) = new(JSON.parse(Utf8.from(text.unpack1("m0").to_s)))

      #: (Run::Invocation, PinnedCommits?) -> Assignment
      def self.of(invocation, commits)
        new({"paceline" => VERSION, "invocation" => invocation.to_h, "commits" => commits&.to_h})
      end

      def version = raw("paceline") #: String?
      def invocation = Run::Invocation.from(required("invocation")) #: Run::Invocation
      def commits = PinnedCommits.optional(raw("commits")) #: PinnedCommits?
      def index = required("index") #: Integer

      # The indexes of the variants to leave out.
      def without = raw("without") #: Array[Integer]?

      # What a search calls its variants, with secrets masked. Nil for a command as it was typed.
      def variant_names = raw("variant_names") #: Array[String]?

      #: (Array[String]) -> Assignment
      def with_variant_names(names) = Assignment.new(to_h.merge("variant_names" => names))

      #: (Integer, Array[Integer]) -> Assignment
      def for_round(index, without)
        Assignment.new(to_h.merge("without" => without, "index" => index))
      end

      # It is Base64, because Nomad would fill in any ${...} in it.
      def encode = [JSON.generate(to_h)].pack("m0") #: String
    end
  end
end
