# Makes up titles and Markdown. The same random generator gives the same text.
class Prose
  WORDS = %w[
    the a of and to in with for when after before without because while every some this that
    is has needs keeps makes holds takes shows works breaks helps seems should could never often
    wheel chain brake saddle pedal frame spoke tyre gear cable bearing pump lamp bottle basket
    route hill valley river bridge forest coast village gravel tarmac summit tunnel ferry harbour
    morning evening winter summer rain wind frost shade weekend season distance climb descent
    light heavy steep quiet narrow smooth rough loose tight worn spare steady early slow quick
    ride repair adjust measure replace carry borrow follow compare clean pack rest turn check
  ].freeze
  BLOCKS = (%i[paragraph] * 6 + %i[list steps quote section code table]).freeze

  def initialize(random)
    @random = random
  end

  def title
    words(4..8).capitalize
  end

  def markdown
    [paragraph, *some(0..3) { send(BLOCKS.sample(random: @random)) }].join("\n\n")
  end

  private

  def paragraph = some(1..4) { sentence }.join(" ")

  def list = some(2..5) { "- #{words(2..6)}" }.join("\n")

  def steps = some(2..4) { |index| "#{index + 1}. #{sentence}" }.join("\n")

  def quote = "> #{sentence}"

  def section = "### #{title}\n\n#{paragraph}"

  def code = ["```", *some(2..6) { "#{word} = #{number}" }, "```"].join("\n")

  def table = ["| item | grams |", "| --- | --- |", *some(2..5) { "| #{word} | #{number} |" }].join("\n")

  def sentence = "#{words(3..8).capitalize} #{phrase} #{words(1..5)}."

  def phrase
    case @random.rand(12)
    when 0 then "**#{words(1..3)}**"
    when 1 then "*#{words(1..3)}*"
    when 2 then "`#{word}`"
    when 3 then "[#{words(2..3)}](https://example.com/#{word})"
    else words(1..3)
    end
  end

  def words(range) = some(range) { word }.join(" ")

  def word = WORDS.sample(random: @random)

  def number = @random.rand(1..999)

  def some(range, &block) = Array.new(@random.rand(range), &block)
end
