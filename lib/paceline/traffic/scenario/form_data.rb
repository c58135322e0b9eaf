# frozen_string_literal: true

require "cgi/escape"

module Paceline
  module Scenario
    # Encodes a form's fields as a browser does.
    module FormData
      # @rbs!
      #   type fields = Array[[String, String]]
      #   type files = Array[[String, Upload]]

      BOUNDARY = "----Paceline#{Random.bytes(12).unpack1("H*")}".freeze
      URLENCODED = {
        "Content-Type" => "application/x-www-form-urlencoded"
      }.freeze #: Hash[String, String]
      MULTIPART = {
        "Content-Type" => "multipart/form-data; boundary=#{BOUNDARY}"
      }.freeze #: Hash[String, String]

      class << self
        #: (fields) -> String
        def urlencoded(fields)
          fields.map { |name, value| "#{CGI.escape(name)}=#{CGI.escape(value)}" }.join("&")
        end

        #: (fields, files) -> String
        def multipart(fields, files)
          body = "".b
          fields.each { |name, value| body << part_head(name, "") << value.b << "\r\n" }
          files.each do |name, file|
            details = "; filename=#{quote(file.name)}\r\nContent-Type: #{file.type}"
            body << part_head(name, details) << file.content << "\r\n"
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
