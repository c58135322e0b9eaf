# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline schema`: the JSON Schema of paceline.yml.
    class SchemaCommand < Command
      #: () -> Symbol
      def self.group = :setup

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "schema", "Print the JSON Schema of paceline.yml"
        thor.long_desc <<~TEXT, wrap: false
          With it, an editor checks and completes the file. For most editors, start the
          file with `# yaml-language-server: $schema=paceline.schema.json`.

            paceline schema > paceline.schema.json
        TEXT
      end

      #: () -> void
      def run
        if argument
          raise InputError.new("`paceline schema` takes no argument.", code: :bad_usage,
            remedy: "To check #{argument}, run `paceline check`.")
        end

        print_json(Init::Schema.new.to_h)
      end
    end
  end
end
