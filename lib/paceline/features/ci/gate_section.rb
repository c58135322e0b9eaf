# frozen_string_literal: true

module Paceline
  module Ci
    # What the gate makes of a run, in every output. All its checks share one error rate.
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

      # @rbs @checks: Array[LimitCheck]?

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
      def those(outcome) = checks.select { |check| check.outcome == outcome }

      #: () -> bool
      def strict? = rules.strict?

      # One of failed, void, undecided and passed.
      #
      #: () -> Symbol
      def outcome
        return :void if breakage
        return :failed if those(:exceeded).any?
        return :void if flaw

        those(:undecided).any? ? :undecided : :passed
      end

      #: () -> bool
      def passes? = outcome == :passed || (outcome == :undecided && !strict?)

      # Why the run can clear nobody. A variant that fails more is not let through, however quick it was.
      #
      #: () -> String?
      def flaw
        return breakage if breakage

        failing = (1...result.names.size).find { |variant| result.fails_more?(variant, 0) }
        return "requests to #{result.names.fetch(failing)} failed" if failing
        return "the run did not finish" unless result.run.ending.done?

        "nothing that it limits was measured" if checks.none?(&:verdict)
      end

      #: () -> String
      def sentence
        case outcome
        when :failed then "The gate fails: #{accounts(:exceeded)}."
        when :void then "The gate has no verdict, because #{flaw}."
        when :undecided then "The gate is undecided, and #{strict? ? "fails under --strict" : "passes"}: #{accounts(:undecided)}.#{caveat}"
        else "The gate passes: #{(checks.size == 1) ? accounts(:within) : "all #{checks.size} limits are kept"}.#{caveat}"
        end
      end

      #: (LimitCheck) -> String
      def account(check)
        doubt = ", but #{check.doubt}" if check.doubt
        "in #{check.name}, #{check.label} #{standing(check)}, " \
          "and the limit is #{check.limit}#{doubt}"
      end

      #: () -> Array[String]
      def sentences = [sentence]

      #: () -> Array[Table]
      def tables
        return [] if checks.size == 1

        checks.group_by(&:name).map do |name, own|
          heading = ["gate", result.names.fetch(0), name, "limit", "found", "interval", "outcome"]
          Table.new(heading, own.map { |check| row(check) })
        end
      end

      #: () -> Array[[String, String]]
      def warnings
        found = [] #: Array[[String, String]]
        if outcome == :undecided
          found << ["gate_undecided", "A slowdown beyond the limit is neither shown nor ruled out. Raise --budget or --rounds."]
        end
        unchecked = rules.unchecked
        found << ["budget_unchecked", "This run does not measure #{Figures.list(unchecked)}."] if unchecked.any?
        file = rules.unread
        found << ["budget_unchecked", "The budgets in #{file} are not checked. For a command, give --config #{file}."] if file
        found
      end

      #: () -> Hash[String, untyped]
      def to_h = {"gate" => {"outcome" => outcome.to_s, "passes" => passes?, "strict" => strict?, "checks" => checks.map(&:to_h)}}

      private

      # The speed of a broken page means nothing, whether it is higher or lower.
      #
      #: () -> String?
      def breakage
        (1...result.names.size).filter_map { |variant| result.responses(variant).breakage }.first
      end

      #: (LimitCheck) -> Table::row
      def row(check)
        values = check.values.map { |value| Cell::Number.new(value) }
        limit = Cell::Note.new(check.limit.to_s)
        [check.label, *values, limit, *check.cells, Cell::Outcome.new(check.outcome)]
      end

      #: (LimitCheck) -> String
      def standing(check)
        return "has no value" unless check.verdict
        return "has too few rounds" unless check.verdict&.low

        found, interval = check.cells.map { |cell| CellText.of(cell) }
        "is #{found} (#{interval})"
      end

      #: () -> Rules
      def rules = Rules.new(result.run.head.raw("gate"))

      # The sentence is all that a message shows, so a pass says what it does not cover.
      #
      #: () -> String
      def caveat
        left = rules.unchecked
        left += ["the budgets in #{rules.unread}"] if rules.unread
        left.empty? ? "" : " Not checked: #{Figures.list(left)}."
      end

      #: (Symbol) -> String
      def accounts(outcome) = Figures.list(those(outcome).map { |check| account(check) })
    end
  end
end
