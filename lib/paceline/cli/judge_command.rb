# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline judge`: a verdict on measurements that were made elsewhere.
    class JudgeCommand < Command
      #: () -> bool
      def self.many? = true

      #: () -> Symbol
      def self.group = :runs

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "judge FILE...", "Judge measurements that were made elsewhere"
        thor.long_desc <<~TEXT, wrap: false
          Reads CSV, one number a line, and the JSON of hyperfine and benchmark-ips,
          and judges each variant against the first.

            paceline judge before.txt after.txt
            paceline judge times.csv --paired
        TEXT
        thor.option :paired, type: :boolean,
          desc: "The variants' first values were measured together, their second ones too, " \
            "and so on"
        thor.option :higher_is_better, type: :boolean,
          desc: "The values are rates or scores, not times"
        Flags.settings(thor, %w[margin confidence])
        Flags.output(thor)
      end

      #: () -> void
      def run
        if argument.empty?
          raise InputError.new("Name the files with the measurements, as in: " \
            "paceline judge before.txt after.txt.", code: :bad_usage)
        end

        settings = Plan::Settings.read(flags, {})
        sheet = Import::Measurements.new(argument, paired: !!flags["paired"],
          higher_is_better: !!flags["higher_is_better"])
        in_session do |session|
          session.begin("judge", sheet.plan(settings))
          session.writer.amend(sheet.to_h)
        end
      end
    end
  end
end
