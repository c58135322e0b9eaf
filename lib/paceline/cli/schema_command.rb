# frozen_string_literal: true

require "json"

module Paceline
  module CLI
    # `paceline schema`: the JSON Schema of paceline.yml. It is put together from the tables that read the file.
    class SchemaCommand < Command
      # YAML gives `off`, `3.4` and `200` other types than text, and Paceline reads them all as typed.
      VALUE = {"type" => %w[string number boolean null]}.freeze #: Hash[String, untyped]
      VALUES = {"anyOf" => [VALUE, {"type" => "array", "items" => VALUE}]}.freeze #: Hash[String, untyped]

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
          raise InputError, "`paceline schema` takes no argument. " \
            "To check #{argument}, run `paceline check`."
        end

        $stdout.puts(JSON.pretty_generate(to_h))
      end

      #: () -> Hash[String, untyped]
      def to_h
        settings = Plan::Setting::ALL.to_h { |setting| [setting.name, about(setting.help)] }
        app = Plan::App::KEYS.to_h { |key, help| [key, about(help, app_shapes.fetch(key, VALUE))] }
        {"$schema" => "http://json-schema.org/draft-07/schema#", "title" => "paceline.yml"}
          .merge(fields(app.merge(experiment, settings)), {"definitions" => {"step" => step}})
      end

      private

      #: (String, ?Hash[String, untyped]) -> Hash[String, untyped]
      def about(text, shape = VALUE) = {"description" => text}.merge(shape)

      #: (Hash[String, untyped]) -> Hash[String, untyped]
      def fields(shapes) = {"type" => %w[object null], "properties" => shapes, "additionalProperties" => false}

      #: (Array[String], Hash[String, untyped]) -> Hash[String, untyped]
      def alike(keys, shape) = keys.to_h { |key| [key, shape] }

      # A map with keys of the user's choosing.
      #
      #: (Hash[String, untyped]) -> Hash[String, untyped]
      def named(shape) = {"type" => %w[object null], "additionalProperties" => shape}

      #: (Hash[String, untyped]) -> Hash[String, untyped]
      def list(shape) = {"type" => "array", "items" => shape}

      #: (*Hash[String, untyped]) -> Hash[String, untyped]
      def either(*shapes) = {"anyOf" => shapes}

      #: () -> Hash[String, untyped]
      def app_shapes
        alike(%w[allow_hosts allow_writes leave_out beside], VALUES).merge(
          "unconfined" => {"enum" => ["yes", "no", true, false]},
          "copies" => {"enum" => Plan::App::COPIES}, "keep_template" => {"enum" => ["auto", "yes", "no", true, false]},
          "database_server" => {"enum" => %w[auto original]}, "processes" => either(VALUES, named(VALUE))
        )
      end

      #: () -> Hash[String, untyped]
      def experiment
        ignored = either({"enum" => Audit::Silences::CODES}, fields(alike(Audit::Silences::KEYS, VALUE)))
        {
          "extends" => about("A config file whose keys hold unless this one gives them"),
          "vary" => about("The values of each knob; every combination is a variant", knobs(VALUES)),
          "variants" => about("Named variants; the first is the baseline", named(knobs(VALUE))),
          "set" => about("Knobs for all variants", knobs(VALUE)),
          "scenario" => about("What simulated users do", scenario),
          "budgets" => about("A gate's limits: a share of the baseline, like 3%, or a bound, like 300ms", budgets),
          "audit" => about("Findings to leave out", fields("ignore" => either(ignored, list(ignored))))
        }
      end

      #: (Hash[String, untyped]) -> Hash[String, untyped]
      def knobs(shape)
        families, single = Knobs::Knob.names.partition { |name| name.end_with?(".NAME") }
        fields(alike(single, shape)).merge("patternProperties" => alike(families.map { |name| "^#{name.sub(".NAME") { "\\..+" }}" }, shape))
      end

      #: () -> Hash[String, untyped]
      def budgets
        endpoints = named(fields(alike(Ci::Budgets::BY_ENDPOINT, VALUES)))
        fields(alike(Ci::Budgets::METRICS.keys, VALUES).merge("endpoints" => endpoints))
      end

      #: () -> Hash[String, untyped]
      def scenario
        one = {"$ref" => "#/definitions/step"}
        action = fields("weight" => {"type" => "number", "exclusiveMinimum" => 0}, "steps" => either(list(one), one))
        fields(
          "data" => about("Values for placeholders: a range, a list or a CSV file", named(either(VALUES, list(named(VALUE))))),
          "sign_in" => about("Steps that each user takes once, or { as: User.first }", either(list(one), fields("as" => VALUE))),
          "actions" => about("Named lists of steps", named(either(list(one), action.merge("required" => ["steps"]))))
        )
      end

      #: () -> Hash[String, untyped]
      def step
        verbs = Plan::StepReader::VERBS
        fields(alike(verbs, {"type" => "string"}).merge(
          "with" => about("Form fields, or the query of a get", either({"type" => "object"}, list({"type" => "object"}))),
          "json" => {"description" => "A JSON body"}, "files" => {"type" => "object", "description" => "Files to upload"},
          "headers" => named(VALUE), "expect" => fields(alike(%w[status text], VALUES)),
          "capture" => named(fields(alike([*Scenario::Capture::SOURCES, "attr"], VALUE)))
        )).merge("type" => "object", "oneOf" => verbs.map { |verb| {"required" => [verb]} })
      end
    end
  end
end
