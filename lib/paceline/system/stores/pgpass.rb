# frozen_string_literal: true

module Paceline
  module Stores
    # PostgreSQL's file of passwords. It lists them by the server's address, so an app
    # that connects to the relay would find none.
    module Pgpass
      FIELD = /((?:\\.|[^:\\])*)/
      LINE = /\A(?!#)#{Array.new(5, FIELD).join(":")}/

      # `wanted` are the host, the port, the database and the user.
      #
      #: (String, Array[String]) -> String?
      def self.find(path, wanted)
        TextFile.peek(path).each_line(chomp: true) do |line|
          match = line.match(LINE)
          next unless match

          *keys, password = match.captures.map { |field| field.to_s.gsub(/\\(.)/, "\\1") }
          return password if wanted.zip(keys).all? { |value, key| key == "*" || key == value }
        end
        nil
      end
    end
  end
end
