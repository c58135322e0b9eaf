# frozen_string_literal: true

require "digest"
require "fileutils"
require "json"
require "securerandom"

module Paceline
  module Run
    # Tells whether two runs had the same masked values. A plain digest would let a short
    # password be guessed, so the digest includes a key that stays in the user's cache.
    module Seal
      # @rbs!
      #   type seal = Hash[String, String]

      class << self
        # Nil if nothing was masked, or the cache cannot keep a key.
        #
        #: (Array[String]) -> seal?
        def of(values)
          return if values.empty?

          own = key
          {"key" => digest(own), "values" => digest(own + digest(JSON.generate(values)))}
        rescue SystemCallError
          nil
        end

        # Only seals that were made with the same key can be compared. Each machine has its own.
        #
        #: (Array[seal?]) -> bool
        def comparable?(seals) = seals.all? && seals.compact.uniq { |seal| seal["key"] }.one?

        private

        #: (String) -> String
        def digest(text) = Digest::SHA256.hexdigest(text)[0, 32].to_s

        #: () -> String
        def key
          FileUtils.mkdir_p(Sandbox::Workspace.cache)
          path = File.join(Sandbox::Workspace.cache, "seal.key")
          File.open(path, File::RDWR | File::CREAT, 0o600) do |file|
            file.flock(File::LOCK_EX)
            file.write(SecureRandom.hex(32)) if file.size.zero?
            file.rewind
            file.read.to_s
          end
        end
      end
    end
  end
end
