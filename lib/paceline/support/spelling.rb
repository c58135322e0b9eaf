# frozen_string_literal: true

require "did_you_mean"

module Paceline
  # Helps a user who mistyped a name.
  module Spelling
    # A sentence with the nearest of the valid names, and all of them.
    #
    #: (String, Array[String]) -> String
    def self.hint(typed, valid)
      return "There is none to choose from." if valid.empty?

      nearest = nearest(typed, valid)
      "#{"Did you mean `#{nearest}`? " if nearest}Choose from: #{valid.join(", ")}."
    end

    #: (String, Array[String]) -> String?
    def self.nearest(typed, valid)
      found = DidYouMean::SpellChecker.new(dictionary: valid).correct(typed).first
      found ||= valid.find { |name| name.start_with?("#{typed}_") }
      return found if found || typed.size <= 2

      valid.find { |name| DidYouMean::Levenshtein.distance(name, typed).to_i <= 2 }
    end
    private_class_method :nearest
  end
end
