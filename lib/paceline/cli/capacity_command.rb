# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline capacity`: a round of steady load for each step of a ladder.
    class CapacityCommand < LoadCommand
      SITE_FLAGS = %w[header keep_alive insecure].freeze #: Array[String]
      APP_FLAGS = %w[vary variant set].freeze #: Array[String]

      # @rbs @ladder: Capacity::Ladder
      # @rbs @slo: Capacity::Slo

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "capacity [URL | APP]", "Find the highest load that holds"
        thor.long_desc <<~TEXT, wrap: false
          Doubles the load until the target is missed, then narrows it down.

            paceline capacity http://127.0.0.1:3000/posts --slo p99=300ms
            paceline capacity --vary workers=1,2 --rate 10..400 --slo p95=200ms
        TEXT
        thor.option :slo, repeatable: true, banner: "p99=300ms", desc: "The target: pNN, mean, max, errors (default errors=1%)"
        thor.option :users, banner: "1..1024|A,B,C", desc: "A ladder of users: a range to search, or the steps"
        thor.option :rate, banner: "A..B|A,B,C", desc: "A ladder of arrivals a second, in place of --users"
        Flags.settings(thor, %w[warmup seed timeout duration think slow_clients processes])
        Flags.variants(thor)
        Flags.app(thor)
        Flags.site(thor)
        Flags.output(thor)
      end

      #: (String?, Hash[String, untyped]) -> void
      def initialize(argument, flags)
        @ladder = Capacity::Ladder.read(flags)
        @slo = Capacity::Slo.read(Array(flags["slo"]))
        super(argument, flags.merge(@ladder.unit => @ladder.first.to_s))
      end

      private

      #: () -> String
      def name = "capacity"

      #: (String?) -> Plan::Experiment
      def read_plan(argument)
        url = Plan::Site.url?(argument)
        stray = ((url ? APP_FLAGS : SITE_FLAGS) & @flags.keys).first
        raise InputError, "--#{stray.tr("_", "-")} goes with #{url ? "an app, not a URL" : "a URL, not an app"}. Leave it out." if stray

        url ? super : Plan::Experiment.new(argument, @flags)
      end

      #: (Array[Plan::Variant]) -> Hash[String, untyped]
      def stored_plan(measured)
        super.merge("settings" => settings(@ladder.first).to_h.except("users", "rate"),
          "capacity" => {"unit" => @ladder.unit, "slo" => @slo.limits})
      end

      # Only a warm-up can fail for its errors. A step that has too many has missed the target.
      #
      #: (Integer | Float) -> Plan::Settings
      def settings(load) = @plan.settings.steady(@ladder.unit => load, "allow_errors" => @slo.limits.fetch("errors"))

      # Variants that want the same load next take it in one round.
      #
      #: () -> void
      def conduct
        with_subjects do |subjects, writer|
          folder = Run::Folder.new(writer.dir)
          1.step do |index|
            climbs = Capacity::Result.new(folder.reload).climbs
            @progress.say(climbs.filter_map { |climb| climb.news(index - 1) }.join("\n")) if index > 1
            wanted = climbs.map { |climb| @ladder.after(climb.held, climb.missed) }
            load = wanted.compact.min or break
            round(index, subjects.select.with_index { |_, place| wanted[place] == load }, settings(load), writer)
          end
        end
      end

      # A capacity of nothing is an answer, unless nothing works at all.
      #
      #: (Report::LoadResult) -> void
      def judge(result)
        result.names.each_with_index do |variant, index|
          first = result.run.measurements(index).fetch(0)
          raise Error, "No action succeeded on #{variant}. The first failure was #{first.record["first_failure"]}" if result.futile?(first)
        end
      end
    end
  end
end
