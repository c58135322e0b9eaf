# frozen_string_literal: true

module Paceline
  module Init
    # The JSON Schema of paceline.yml. It is put together from the tables that read the file.
    class Schema
      # @rbs!
      #   type shape = Hash[String, untyped]

      # In YAML `off`, `3.4` and `200` are not strings, but Paceline reads them all as text.
      VALUE = {"type" => %w[string number boolean null]}.freeze #: shape
      VALUES = {"anyOf" => [VALUE, {"type" => "array", "items" => VALUE}]}.freeze #: shape

      #: () -> shape
      def to_h
        settings = Plan::Setting::ALL.to_h { |setting| [setting.name, about(setting.help)] }
        app = Plan::App::KEYS.to_h { |key, help| [key, about(help, app_shapes.fetch(key, VALUE))] }
        {"$schema" => "http://json-schema.org/draft-07/schema#", "title" => "paceline.yml"}
          .merge(fields(app.merge(experiment, settings)), {"definitions" => {"step" => step}})
      end

      private

      #: (String, ?shape) -> shape
      def about(text, shape = VALUE) = {"description" => text}.merge(shape)

      #: (shape) -> shape
      def fields(shapes)
        {"type" => %w[object null], "properties" => shapes, "additionalProperties" => false}
      end

      #: (Array[String], shape) -> shape
      def alike(keys, shape) = keys.to_h { |key| [key, shape] }

      # A map with keys of the user's choosing.
      #
      #: (shape) -> shape
      def named(shape) = {"type" => %w[object null], "additionalProperties" => shape}

      #: (shape) -> shape
      def list(shape) = {"type" => "array", "items" => shape}

      #: (*shape) -> shape
      def either(*shapes) = {"anyOf" => shapes}

      #: () -> shape
      def app_shapes
        alike(%w[allow_hosts allow_writes leave_out beside], VALUES).merge(
          "unconfined" => {"enum" => ["yes", "no", true, false]},
          "copies" => {"enum" => Plan::App::COPIES},
          "keep_template" => {"enum" => ["auto", "yes", "no", true, false]},
          "database_server" => {"enum" => %w[auto original]},
          "processes" => either(VALUES, named(VALUE))
        )
      end

      #: () -> shape
      def experiment
        rule = fields(alike(Audit::Silences::KEYS, VALUE))
        ignored = either({"enum" => Audit::Silences::CODES}, rule)
        {
          "extends" => about("A config file whose keys hold unless this one gives them"),
          "vary" => about("The values of each knob; every combination is a variant",
            knobs(VALUES)),
          "variants" => about("Named variants; the first is the baseline", named(knobs(VALUE))),
          "set" => about("Knobs for all variants", knobs(VALUE)),
          "scenario" => about("What simulated users do", scenario),
          "budgets" => about("A gate's limits: a share of the baseline, like 3%, " \
            "or a bound, like 300ms", budgets),
          "audit" => about("Findings to leave out",
            fields("ignore" => either(ignored, list(ignored))))
        }
      end

      #: (shape) -> shape
      def knobs(shape)
        families, single = Knobs::Knob.names.partition { |name| name.end_with?(".NAME") }
        patterns = families.map { |name| "^#{name.delete_suffix(".NAME")}\\..+" }
        fields(alike(single, shape)).merge("patternProperties" => alike(patterns, shape))
      end

      #: () -> shape
      def budgets
        endpoints = named(fields(alike(Ci::Budgets::BY_ENDPOINT, VALUES)))
        fields(alike(Ci::Budgets::METRICS.keys, VALUES).merge("endpoints" => endpoints))
      end

      #: () -> shape
      def scenario
        one = {"$ref" => "#/definitions/step"}
        weight = {"type" => "number", "exclusiveMinimum" => 0}
        action = fields("weight" => weight, "writes" => VALUE, "steps" => either(list(one), one))
        fields(
          "data" => about("Templates for placeholders: a range, a list or a CSV file",
            named(either(VALUES, list(named(VALUE))))),
          "sign_in" => about("Steps that each user takes once, or Ruby like { as: User.first }",
            either(list(one), sign_in(list(one)))),
          **shared_keys,
          "actions" => about("Named lists of steps",
            named(either(list(one), action.merge("required" => ["steps"]))))
        )
      end

      #: (shape) -> shape
      def sign_in(steps)
        code = alike(Scenario::SignIn::CODE_KEYS, named(VALUE))
        fields(code.merge("as" => VALUE, "steps" => steps))
      end

      # The keys that both a step and the whole scenario can have.
      #
      #: () -> shape
      def shared_keys
        json = {"description" => "Values that the JSON must have, or paths that must exist"}
        {
          "host" => about("The host to ask for, such as {{account}}.example.com"),
          "frames" => about("The Turbo frames to load: all, none, or a list of ids", VALUES),
          "headers" => named(VALUE),
          "expect" => fields(alike(%w[status text], VALUES).merge("json" => json))
        }
      end

      #: () -> shape
      def cable_keys
        message = fields("text" => VALUES, "json" => {"description" => "As under expect"})
        {
          "subscribers" => about("How many WebSockets a subscribe keeps open"),
          "path" => about("Where Action Cable is mounted"),
          "receive" => about("The message that every subscriber must get", either(VALUES, message))
        }
      end

      #: () -> shape
      def step
        verbs = Plan::StepReader::VERBS + Plan::CallReader::KINDS + Plan::CableReader::KEYS.keys
        fields(alike(verbs, {"type" => "string"}).merge(
          "with" => about("Form fields, or the query of a get",
            either({"type" => "object"}, list({"type" => "object"}))),
          "json" => {"description" => "A JSON body"},
          "args" => {"description" => "The arguments of a job"},
          "files" => {"type" => "object", "description" => "Files to upload"},
          **shared_keys,
          **cable_keys,
          "capture" => named(fields(alike([*Scenario::Capture::SOURCES, "attr"], VALUE)))
        )).merge("type" => "object", "oneOf" => verbs.map { |verb| {"required" => [verb]} })
      end
    end
  end
end
