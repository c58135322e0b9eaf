# frozen_string_literal: true

module Paceline
  module Stores
    # PostgreSQL's file of passwords. It lists them by the server's address, so an app
    # that connects to the relay would find none.
    module Pgpass
      FIELD = /((?:\\.|[^:\\])*)/

      # `wanted` are the host, the port, the database and the user.
      #
      #: (String, Array[String]) -> String?
      def self.find(path, wanted)
        rows = TextFile.peek(path).lines(chomp: true).filter_map do |line|
          line.match(/\A(?!#)#{Array.new(5, FIELD).join(":")}/o)&.captures&.map { |field| field.to_s.gsub(/\\(.)/, "\\1") }
        end
        rows.find { |row| wanted.zip(row).all? { |value, field| ["*", value].include?(field) } }&.last
      end
    end
  end
end
