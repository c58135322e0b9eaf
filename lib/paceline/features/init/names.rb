# frozen_string_literal: true

require "active_support/inflector/methods"

module Paceline
  module Init
    # Makes the names of data, captures and variables.
    module Names
      # These have a special meaning in placeholders.
      RESERVED = %w[env braces].freeze #: Array[String]

      class << self
        #: (String) -> String
        def word(text)
          word = Utf8.from(text.b.downcase.scan(/[a-z0-9]+/).join("_")[0, 40].to_s)
          (word.match?(/\A[a-z]/) && !RESERVED.include?(word)) ? word : "value"
        end

        #: (String) -> String
        def singular(word) = ::ActiveSupport::Inflector.singularize(word)

        #: (String, Array[String], ?String) -> String
        def unused(name, taken, separator = "_")
          number = 1
          free = name
          free = "#{name}#{separator}#{number += 1}" while taken.include?(free)
          free
        end

        #: (Array[String]) -> Array[String]
        def distinct(names)
          taken = [] #: Array[String]
          names.each { |name| taken << unused(name, taken) }
          taken
        end
      end
    end
  end
end
