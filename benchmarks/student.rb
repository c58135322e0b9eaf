# frozen_string_literal: true

# Student's distribution and Welch's test, for the peers that the benchmarks compare with.
module Student
  module_function

  # The chance of a statistic at least this far from zero. That is the incomplete
  # beta function, here by its power series from the nearer end.
  def two_sided(statistic, freedom)
    x = freedom / (freedom + statistic * statistic)
    (x < 0.5) ? beta(x, freedom / 2.0, 0.5) : 1 - beta(1 - x, 0.5, freedom / 2.0)
  end

  def beta(x, a, b)
    return 0.0 if x.zero?

    log_front = a * Math.log(x) + b * Math.log(1 - x) + Math.lgamma(a + b).first - Math.lgamma(a + 1).first - Math.lgamma(b).first
    term = sum = Math.exp(log_front)
    return 1.0 if term.zero? && x > a / (a + b)

    0.step do |index|
      sum += (term *= x * (a + b + index) / (a + 1 + index))
      return sum if term <= sum * 1e-14
    end
  end

  def mean_and_error(values)
    mean = values.sum / values.size
    [mean, values.sum { |value| (value - mean)**2 } / (values.size - 1) / values.size]
  end

  def welch(one, other)
    (mean, error), (other_mean, other_error) = [one, other].map { |values| mean_and_error(values) }
    freedom = (error + other_error)**2 / (error**2 / (one.size - 1) + other_error**2 / (other.size - 1))
    two_sided((mean - other_mean) / Math.sqrt(error + other_error), freedom)
  end

  def one_sample(values, truth)
    mean, error = mean_and_error(values)
    two_sided((mean - truth) / Math.sqrt(error), values.size - 1.0)
  end
end
