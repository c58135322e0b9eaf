# frozen_string_literal: true

require "cgi/escape"

module Paceline
  module Scenario
    # Encodes a form's fields as a browser does.
    module FormData
      # @rbs!
      #   type fields = Array[[String, String]]
      #   type files = Array[[String, Upload]]
      #   type entry = [String, String | Upload]
      #   type entries = Array[entry]

      BOUNDARY = "----Paceline#{Random.bytes(12).unpack1("H*")}".freeze
      URLENCODED = {
        "Content-Type" => "application/x-www-form-urlencoded"
      }.freeze #: Hash[String, String]
      MULTIPART = {
        "Content-Type" => "multipart/form-data; boundary=#{BOUNDARY}"
      }.freeze #: Hash[String, String]

      class << self
        # Of a file, only the name is sent.
        #
        #: (entries) -> String
        def urlencoded(entries)
          pairs = entries.map do |name, value|
            "#{CGI.escape(name)}=#{CGI.escape(value.is_a?(Upload) ? value.name : value)}"
          end
          pairs.join("&")
        end

        #: (entries) -> String
        def multipart(entries)
          body = "".b
          entries.each do |name, value|
            if value.is_a?(Upload)
              details = "; filename=#{quote(value.name)}\r\nContent-Type: #{value.type}"
              body << part_head(name, details) << value.content << "\r\n"
            else
              body << part_head(name, "") << value.b << "\r\n"
            end
          end
          body << "--#{BOUNDARY}--\r\n"
        end

        private

        #: (String, String) -> String
        def part_head(name, details)
          "--#{BOUNDARY}\r\nContent-Disposition: form-data; name=#{quote(name)}#{details}\r\n\r\n".b
        end

        #: (String) -> String
        def quote(name) = "\"#{name.gsub(/["\r\n]/) { |char| CGI.escape(char) }}\""
      end
    end
  end
end
