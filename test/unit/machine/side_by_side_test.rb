# frozen_string_literal: true

require "test_helper"

class SideBySideTest < Minitest::Test
  def test_a_rate_is_all_work_over_all_time
    result = Paceline::Machine::Result.new(stored("a", {"gzip" => 100}, walls: [1.0, 3.0]))
    assert_equal [50.0, [100.0, 33.3333], 0.75], result.to_h["tests"].first.values_at("rate", "rates", "cpu_share")
    assert_equal ["machine_busy"], result.warnings.map(&:first)
  end

  def test_a_disk_that_the_kernel_did_not_see_is_a_warning
    assert_equal ["disk_not_reached"], Paceline::Machine::Result.new(stored("a", {"disk_read" => 9000})).warnings.map(&:first)
  end

  def test_single_runs_get_figures_and_no_verdict
    both = side_by_side(stored("old", {"gzip" => 100}), stored("new", {"gzip" => 150, "http" => 10}, host: {"system" => "Linux 9"}))
    assert_equal [["test", "old", "new"], ["gzip (MB/s)", "100", "150 (+50.0%)"], ["http (req/s)", "-", "10.0"]], Paceline::CellText.grid(both.tables.first)
    assert_equal [["what differs", "old", "new"], ["system", "Linux 6", "Linux 9"]], Paceline::CellText.grid(both.tables.last)
    assert_equal [["undecided", nil]], both.to_h["comparisons"].map { _1.values_at("outcome", "low") }
  end

  def test_five_runs_of_each_give_a_verdict
    runs = [1.0, 1.02, 0.98, 1.01, 0.99].flat_map do |drift|
      [stored("old", {"gzip" => 100 * drift, "http" => 100 * drift, "memory" => 100 * drift}),
        stored("new", {"gzip" => 150 / drift, "http" => 70 / drift, "memory" => 101 / drift})]
    end
    assert_equal ["new against old: faster in gzip; slower in http; undecided in memory."], side_by_side(*runs).sentences
  end

  def test_a_run_that_is_given_again_counts_once
    runs = [stored("old", {"gzip" => 100}), stored("new", {"gzip" => 150})]
    assert_equal "2 runs", side_by_side(*runs * 8).extent
  end

  def test_runs_without_a_name_stand_alone
    runs = [100, 150].map { stored(Paceline::Machine::BenchmarkPlan::UNNAMED, {"gzip" => _1}) }
    assert_equal %w[test run1 run2], side_by_side(*runs).tables.first.heading
  end

  def test_unlike_hosts_under_one_name_and_unlike_rubies_are_warnings
    runs = [stored("a", {"http" => 1}), stored("a", {"http" => 2}, host: {"cpu" => "other"}), stored("b", {"http" => 3}, host: {"ruby" => "4"})]
    assert_equal %w[hosts_mixed ruby_differs], side_by_side(*runs).warnings.map(&:first)
  end

  def test_a_run_without_rounds_is_refused
    empty = stored("b", {"gzip" => 1}, walls: [])
    assert_includes assert_raises(Paceline::InputError) { side_by_side(stored("a", {"gzip" => 1}), empty) }.message, empty.dir
  end

  def test_the_cores_double_up_to_all
    assert_equal [[1], [1, 2, 4], [1, 2, 4, 6]], [1, 4, 6].map { |all| Paceline::Machine::SpeedTest.all(all).select { _1.kind == "cores" }.map(&:cores) }
  end

  def test_the_encoder_puts_a_flat_block_into_its_first_coefficient
    assert_equal [50] + [0] * 63, Paceline::Machine::Encoder.encode([100.0] * 64)
  end

  private

  def side_by_side(*runs) = Paceline::Machine::SideBySide.new(Paceline::Machine::Result.combine(runs, File.join(tmp, "all")))

  # Each round does a second's work at these rates, in the time that `walls` gives it.
  def stored(name, rates, walls: [1.0], host: {})
    writer = Paceline::Run::Writer.new(File.join(tmp, "run#{@count = @count.to_i + 1}"), Paceline::Secrets.new({}))
    writer.begin("machine", Paceline::Machine::BenchmarkPlan.new(Paceline::Plan::Settings.read(Paceline::CLI::MachineCommand::DEFAULTS, {}), name: name, only: rates.keys).to_h)
    writer.amend("host" => {"system" => "Linux 6", "ruby" => "3", "load_average" => @count}.merge(host), "ending" => {"status" => "done"})
    walls.each.with_index(1) do |wall, index|
      amounts = rates.flat_map do |test, rate|
        {"units" => rate / Paceline::Machine::SpeedTest.new(test).size, "wall_s" => wall, "user_s" => wall / 2, "system_s" => wall / 4}
          .map { |key, value| ["#{test}.#{key}", value] }
      end
      writer.round(index).tap { _1.requests(0) }.finish("seconds" => wall, "variants" => [{"name" => name, "notes" => [], "amounts" => amounts.to_h}])
    end
    Paceline::Run::Folder.new(writer.dir)
  end
end
