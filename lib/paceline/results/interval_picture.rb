# frozen_string_literal: true

module Paceline
  # Draws a change and its interval in one line of text, against zero and the margin:
  #
  #        -2% 0 +2%
  #     ━●━━ ┊ │ ┊
  #
  # The margin always has the same place, so that it can be seen beside a change of any size.
  # Beyond it the scale is logarithmic, so that one huge change does not flatten the others.
  # The bar covers zero, or a mark of the margin, only if the interval does.
  class IntervalPicture
    # The places on each side of zero. The first is within the margin, and the second is its mark.
    SIDE = 7
    MARK = 2

    # @rbs @margin: Float
    # @rbs @reach: Float

    # `reach` is the size of the largest change that fits. An arrow marks an interval that goes on.
    #
    #: (Float, Float) -> void
    def initialize(margin, reach)
      @margin = margin
      @reach = [reach, 3 * margin, 0.01].max
    end

    #: () -> String
    def heading
      margin = Figures.share(@margin)
      "-#{margin} 0 +#{margin}".center(2 * SIDE + 1)
    end

    #: (Float, Float, Float) -> String
    def draw(low, change, high)
      bar = place(low)..place(high)
      signs = (-SIDE..SIDE).map { |index| sign(index, bar.cover?(index)) }
      signs[0] = "<" if low < -@reach
      signs[-1] = ">" if high > @reach
      signs[place(change) + SIDE] = "●"
      signs.join
    end

    private

    #: (Float) -> Integer
    def place(change)
      side = (change <=> 0).to_i
      return side if change.abs <= @margin

      least = [@margin, 0.001].max
      beyond = Math.log(change.abs / least) / Math.log(@reach / least)
      side * (MARK + (beyond * (SIDE - MARK)).ceil.clamp(1, SIDE - MARK))
    end

    #: (Integer, bool) -> String
    def sign(index, covered)
      case index.abs
      when 0 then covered ? "┿" : "│"
      when MARK then covered ? "━" : "┊"
      else covered ? "━" : " "
      end
    end
  end
end
