# frozen_string_literal: true

require "test_helper"
require "securerandom"
require "support/execution"

class WatchPartsTest < Minitest::Test
  def test_both_sources_follow_a_name_that_starts_later_and_its_child
    [Paceline::Host::ProcFs, Paceline::Host::Ps.new].each do |source|
      name = "late#{SecureRandom.hex(6)}"
      family = Paceline::Memory::WatchedProcesses.new([name], source)

      assert_empty family.look
      IO.popen(["sh", "-c", "cat; true", name], "w") do |shell|
        entries = Execution.await("the shell and cat") { family.look.then { |found| found if found.any? { _1.name == "cat" } } }
        rows = Paceline::Memory::WatchSampler.new(source).rows(entries).map(&:to_h)

        assert_equal [["cat", shell.pid], ["sh", Process.pid]], rows.map { |row| row.values_at("name", "parent") }.sort
        assert(rows.all? { |row| row["rss_mb"].positive? && row["virtual_mb"] >= row["rss_mb"] })
      end
      assert_empty family.look
    end
  end

  def test_any_name_survives_the_file_and_none_is_a_formula
    random = Random.new(1)
    names = Array.new(100) { Array.new(6) { %w[a , " = + @ é].sample(random: random) }.join }
    rows = names.map { |name| Paceline::Memory::WatchRow.of([1.5, 7, 1, name]) }
    Paceline::Memory::WatchSamples.new(tmp, nil).tap { |samples| samples.add(rows) }.close

    assert_empty CSV.read("#{tmp}/samples.csv", headers: true, encoding: "UTF-8")["name"].grep(/\A[=+\-@]/)
    File.write("#{tmp}/samples.csv", "2.5,7,1,cut", mode: "a")
    assert_equal rows.map(&:to_h), Paceline::Memory::WatchSamples.rows(tmp).map(&:to_h)
  end

  def test_a_long_track_is_thinned_and_keeps_its_peak
    track = Paceline::Memory::WatchTrack.new
    5000.times do |second|
      values = {"seconds" => second.to_f, "pss_mb" => (second == 1235) ? 99.0 : 10.0, "cpu_percent" => 50.0}
      track.add(Paceline::Memory::WatchRow.new(values))
    end

    assert_includes 200..400, track.points.size
    assert_equal [99.0, 50.0, 5000], track.to_h.values_at("most_mb", "cpu_percent", "samples")
  end
end
