# frozen_string_literal: true

require "test_helper"

# Users keep their runs, so this one must open in every later release. Never write it anew.
class Format1Test < Minitest::Test
  def result
    Paceline::Report::Result.new(Paceline::Run::Folder.new(File.expand_path("../../fixtures/runs/format-1", __dir__)))
  end

  def test_it_opens_whole_with_its_known_figures
    found = result.to_h

    assert_equal [4, "slow", []], found.values_at("rounds", "baseline", "warnings")
    assert_equal [["slow", 119, 0], ["quick", 119, 0]],
      found["variants"].map { |variant| variant.values_at("name", "requests", "errors") }
    assert_equal [[14.5, 14.3, 25.3, 68.5, 52.8, 16.5], [10.1, 9.7, 22.5, 99.4, 52.8, 16.5]], found["variants"].map { |variant|
      variant["metrics"].values_at(*%w[mean_ms p50_ms max_ms throughput_rps allocations memory_mb]).map { |value|
        value.round(1)
      }
    }
    assert_equal ["GET /a", "GET /b"], found["variants"].last["endpoints"].map { |endpoint| endpoint["name"] }
    assert_equal [-0.306, -0.373, -0.26],
      found["comparisons"].first.values_at("change", "low", "high").map { |value| value.round(3) }
  end

  def test_it_prints_in_every_format
    [Paceline::Report::Text, Paceline::Report::Markdown, Paceline::Report::Json].each do |format|
      assert_includes format.render(result), "quick is 31% faster than slow (95% interval: 26% to 37%)."
    end
  end
end
