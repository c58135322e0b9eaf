# frozen_string_literal: true

module Paceline
  module Ci
    # The gate's verdict on a run, for every output. All its checks share one error rate.
    class GateSection < Report::Section
      # The key "gate" of run.json, as GateRules wrote it.
      class Rules < Run::Record
        def strict? = required("strict") #: bool

        # The budgets that this run does not measure, and a file of budgets that was not read.
        def unchecked = required("unchecked") #: Array[String]
        def unread = raw("unread") #: String?

        #: (Metric) -> Array[Limit]
        def limits(deciding) = required("limits").map { |limit| Limit.from(limit, deciding.name) }
      end

      # The limits that the sentence names. The others are counted.
      NAMED = 3

      # @rbs @checks: Array[LimitCheck]?
      # @rbs @breakages: Array[String]?

      # The gate of a result, if it has one.
      #
      #: (Report::Result) -> GateSection?
      def self.of(result) = (new(result) if result.run.head.raw("gate"))

      #: () -> Array[LimitCheck]
      def checks
        @checks ||= begin
          limits = rules.limits(result.run.settings.metric)
          all = (1...result.names.size).to_a.product(limits)
          all.map { |variant, limit| LimitCheck.new(result, variant, limit, all.size) }
        end
      end

      #: (Symbol) -> Array[LimitCheck]
      def checks_with(outcome) = checks.select { |check| check.outcome == outcome }

      #: () -> bool
      def strict? = rules.strict?

      # One of failed, void, undecided and passed.
      #
      #: () -> Symbol
      def outcome
        return :void if breakage
        return :failed if checks_with(:exceeded).any?
        return :void if void_reason

        checks_with(:undecided).any? ? :undecided : :passed
      end

      #: () -> bool
      def passes? = outcome == :passed || (outcome == :undecided && !strict?)

      # Why the gate has no verdict. A variant that fails more requests never passes, however fast.
      #
      #: () -> String?
      def void_reason
        return breakage if breakage

        failing = (1...result.names.size).find { |variant| result.fails_more?(variant, 0) }
        return "requests to #{result.names.fetch(failing)} failed" if failing
        return "the run did not finish" unless result.run.ending.done?

        "nothing that it limits was measured" if checks.none?(&:verdict)
      end

      #: () -> String
      def sentence
        case outcome
        when :failed then "The gate fails: #{describe_all(:exceeded)}."
        when :void then "The gate has no verdict, because #{void_reason}."
        when :undecided
          effect = strict? ? "fails under --strict" : "passes"
          "The gate is undecided, and #{effect}: #{describe_all(:undecided)}.#{unchecked_note}"
        else
          kept = (checks.size == 1) ? describe_all(:within) : "all #{checks.size} limits are kept"
          "The gate passes: #{kept}.#{unchecked_note}"
        end
      end

      #: (LimitCheck) -> String
      def describe(check) = "in #{check.name}, #{against_limit(check)}"

      #: () -> Array[String]
      def sentences = [sentence]

      #: (String) -> Symbol?
      def mood(text) = (outcome if text == sentence)

      #: () -> Array[Table]
      def tables
        return [] if checks.size == 1

        checks.group_by(&:name).map do |name, own|
          heading = ["gate", result.names.fetch(0), name, "limit", "found", "interval", "outcome"]
          Table.new(heading, own.map { |check| row(check) }, title: "Limits of #{name}")
        end
      end

      #: () -> Array[[String, String]]
      def warnings
        found = unchecked_messages.map { ["budget_unchecked", _1] } #: Array[[String, String]]
        return found unless outcome == :undecided

        message = "A slowdown beyond the limit is neither shown nor ruled out. #{remedy}"
        found.unshift(["gate_undecided", message])
      end

      #: () -> Run::Record::json
      def to_h
        gate = {"outcome" => outcome.to_s, "passes" => passes?, "strict" => strict?}
        {"gate" => gate.merge("checks" => checks.map(&:to_h))}
      end

      private

      #: () -> String
      def remedy
        open = checks_with(:undecided).select { |check| check.interval_outcome == :undecided }
        needed = open.reject { |check| check.limit.counted? }.map(&:rounds_needed)
        return "Raise --budget or --rounds." if needed.empty? || needed.include?(nil)

        rounds = result.rounds + Report::Outlook.more_rounds(needed.compact.max.to_i, result.rounds)
        "To settle it, run it with --rounds #{rounds} " \
          "(about #{Figures.duration(rounds * result.round_seconds)})."
      end

      #: () -> Array[String]
      def unchecked_messages
        messages = [] #: Array[String]
        budgets = rules.unchecked
        messages << "This run does not measure #{Figures.list(budgets)}." if budgets.any?
        file = rules.unread
        return messages unless file

        messages << "The budgets in #{file} are not checked. For a command, give --config #{file}."
      end

      # The speed of a broken page means nothing, whether it is higher or lower.
      #
      #: () -> String?
      def breakage
        found = @breakages ||= (1...result.names.size).filter_map { result.responses(_1).breakage }
        found.first
      end

      #: (LimitCheck) -> Table::row
      def row(check)
        values = check.values.map { |value| Cell::Number.new(value) }
        limit = Cell::Note.new(check.limit.to_s)
        [check.label, *values, limit, *check.cells, Cell::Outcome.new(check.outcome)]
      end

      #: (LimitCheck) -> String
      def finding(check)
        return "has no value" unless check.verdict
        return "has too few rounds" if check.vague?

        found, interval = check.cells.map { |cell| CellText.of(cell) }
        "is #{found} (#{interval})"
      end

      #: () -> Rules
      def rules = Rules.new(result.run.head.raw("gate"))

      # A notification shows only the sentence, so a pass has to say what it does not cover.
      #
      #: () -> String
      def unchecked_note
        left = rules.unchecked
        left += ["the budgets in #{rules.unread}"] if rules.unread
        left.empty? ? "" : " Not checked: #{Figures.list(left)}."
      end

      #: (Symbol) -> String
      def describe_all(outcome)
        all = checks_with(outcome)
        named = all.first(NAMED).group_by(&:name).map do |name, own|
          "in #{name}, #{own.map { |check| against_limit(check) }.join("; ")}"
        end
        named << "and #{Figures.count(all.size - NAMED, "more limit")}" if all.size > NAMED
        named.join("; ")
      end

      #: (LimitCheck) -> String
      def against_limit(check)
        advantage = check.unfair_advantage
        "#{check.label} #{finding(check)}, " \
          "and the limit is #{check.limit}#{", but #{advantage}" if advantage}"
      end
    end
  end
end
