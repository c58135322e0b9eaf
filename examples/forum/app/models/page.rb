# One page of an ordered relation. A number out of range gives the nearest page.
class Page
  SIZE = 20

  attr_reader :number, :total

  def self.number_for(position) = (position - 1) / SIZE + 1

  def initialize(scope, number, total: scope.count)
    @scope = scope
    @total = total
    @number = number.to_s.to_i.clamp(1, last_number)
  end

  def records
    @records ||= @scope.offset((number - 1) * SIZE).limit(SIZE).to_a
  end

  def last_number = [self.class.number_for(total), 1].max

  def first? = number == 1

  def last? = number == last_number
end
