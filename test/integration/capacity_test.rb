# frozen_string_literal: true

require "support/end_to_end"

class CapacityTest < EndToEnd
  # It turns requests away once it has seen more users than it has seats.
  SEATS = <<~RUBY
    seen << 1 unless request.cookies["seen"]
    [(seen.size > ENV["SEATS"].to_i) ? 503 : 200, {"set-cookie" => "seen=1"}, ["ok"]]
  RUBY

  def test_each_variant_climbs_until_it_misses_the_target
    run = paceline("capacity", rack_app(SEATS, boot: "seen = []"), "--vary", "env.SEATS=1,2", "--users", "1,2,8", "--duration", "0.5s",
      "--warmup", "2", "--format", "json")
    steps = run.variants("steps")

    assert_equal [1, 2], run.variants("capacity", "users")
    assert_equal [[1, 2], [1, 2, 8]], steps.map { |own| own.map { _1["users"] } }
    assert steps.flatten.all? { |step| step.dig("metrics", "memory_mb").positive? }
    assert_empty run.json["comparisons"]
  end

  def test_a_ladder_of_rates_ends_at_a_time_that_is_missed
    run = paceline("capacity", rack_app('sleep 0.02; "ok"'), "--rate", "10..40", "--slo", "p50=10ms", "--duration", "0.3s", "--warmup", "0")

    assert_match(/even at the lowest load: at 10 arrivals a second, p50 was [\d.,]+ ms.*memory \(MB\)/m, run.out)
  end
end
