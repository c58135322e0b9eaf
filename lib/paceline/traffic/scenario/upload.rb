# frozen_string_literal: true

module Paceline
  module Scenario
    # A file that a step sends.
    class Upload
      LIMIT_MB = 100
      TYPES = {
        ".csv" => "text/csv", ".gif" => "image/gif", ".html" => "text/html",
        ".jpeg" => "image/jpeg", ".jpg" => "image/jpeg", ".json" => "application/json",
        ".md" => "text/markdown", ".mp4" => "video/mp4", ".pdf" => "application/pdf",
        ".png" => "image/png", ".svg" => "image/svg+xml", ".txt" => "text/plain",
        ".webp" => "image/webp", ".xml" => "application/xml", ".zip" => "application/zip"
      }.freeze #: Hash[String, String]

      attr_reader :name #: String
      attr_reader :type #: String
      attr_reader :content #: String

      #: (String) -> Upload
      def self.read(path)
        content = File.binread(path, (LIMIT_MB << 20) + 1) || "".b
        return new(File.basename(path), content) if content.size <= LIMIT_MB << 20

        raise InputError.new("#{path} is larger than the limit of #{LIMIT_MB} MB.",
          code: :too_large, file: path, remedy: "Send a smaller file.")
      rescue SystemCallError => error
        raise InputError.new("cannot read #{path}: #{Error.reason(error)}.", code: :bad_file,
          file: path, remedy: "Check the path.")
      end

      #: (String, String) -> void
      def initialize(name, content)
        @name = name
        @type = TYPES.fetch(File.extname(name).downcase, "application/octet-stream")
        @content = content
      end

      # What a browser sends for a file field in which nothing was chosen.
      NONE = new("", "").freeze #: Upload
    end
  end
end
