# frozen_string_literal: true

module Paceline
  # The values that a Table holds. A plain String is a cell too, for a name or other words.
  # CellText writes them as text.
  module Cell
    # @rbs!
    #   type t = String | Number | Count | Amount | Share | Change | Interval | Span | Compared
    #          | Move | Picture | Outcome | Bar | Note

    # A measured value, or nil if there is none. It is shown with about three digits, unless
    # `style` is :signed, :estimate, :hundredths or :exact.
    Number = Struct.new(
      :value, #: Float?
      :style #: Symbol?
    )

    Count = Struct.new(
      :value #: Integer
    )

    # A value whose unit is not in the column's heading.
    Amount = Struct.new(
      :value, #: Float
      :unit #: String
    )

    # A part of a whole: 0.25 is 25%.
    Share = Struct.new(
      :value, #: Float?
      :decimals #: Integer?
    )

    # A relative change: -0.1 is 10% less.
    Change = Struct.new(
      :value #: Float
    )

    # The confidence interval of a Change.
    Interval = Struct.new(
      :low, #: Float
      :high #: Float
    )

    class Interval
      # True if it holds zero, and is too wide to say anything.
      #
      #: () -> bool
      def vague? = 0.0.between?(low, high) && high - low > Stats::Verdict::WIDEST_TELLING
    end

    # From one value to another.
    Span = Struct.new(
      :from, #: Number | Count | Amount
      :to #: Number | Count | Amount
    )

    # A value, and its relative change from the baseline.
    Compared = Struct.new(
      :value, #: Float
      :change #: Float
    )

    # The baseline's value and the variant's.
    Move = Struct.new(
      :before, #: Float?
      :after, #: Float?
      :unit #: String
    )

    # A change and its interval, to be drawn against zero and the margin.
    Picture = Struct.new(
      :scale, #: IntervalPicture
      :change, #: Float
      :interval #: Interval
    )

    # A verdict, such as :better or :undecided.
    Outcome = Struct.new(
      :name #: Symbol
    )

    # A bar of a histogram. The longest has the value 1.
    Bar = Struct.new(
      :value #: Rational
    )

    # Words in place of a figure, such as the reason why there is none.
    Note = Struct.new(
      :text #: String
    )

    BLANK = Note.new("") #: Note
    NONE = Note.new("-") #: Note
    UNKNOWN = Note.new("?") #: Note

    # The verdict's interval, if it has one that says something.
    #
    #: (Stats::Verdict) -> Interval?
    def self.interval(verdict)
      low = verdict.low
      high = verdict.high
      Interval.new(low, high) if low && high && !verdict.vague?
    end

    # The value, with its change from the baseline if both are known.
    #
    #: (Float?, Float?) -> (Compared | Number)
    def self.compared(value, baseline)
      return Number.new(value) unless value && baseline&.positive?

      Compared.new(value, value / baseline - 1)
    end

    # The name of a row's outcome, if it has one.
    #
    #: (Array[t]) -> Symbol?
    def self.outcome(row) = row.filter_map { |cell| cell.name if cell.is_a?(Outcome) }.first

    # The number by which a cell is sorted, if it holds one.
    #
    #: (t) -> Numeric?
    def self.sort_key(cell)
      case cell
      when Number, Count, Amount, Share, Change, Compared, Bar then cell.value
      when Interval then cell.low
      when Span then cell.from.value
      end
    end
  end
end
