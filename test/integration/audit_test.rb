# frozen_string_literal: true

require "support/audits"

class AuditTest < EndToEnd
  include Audits

  def test_it_finds_each_pitfall_at_its_line_and_nothing_that_only_looks_like_one
    run = assert_unchanged(LIBRARY) { audit(LIBRARY, "--out", "run") }
    findings = run.json.fetch("findings")

    assert_finds_the_librarys_pitfalls(run)
    assert_equal "authors: GET /authors", findings.find { |finding| finding["message"].include?("preload(:author)") }["endpoint"]
    assert_operator findings.find { |finding| finding["code"] == "unbatched_load" }["cost_mb"], :>, 0.5
    assert_includes File.read("#{tmp}/run/report.html"), "Add preload(:author)"
    refute_stored "#{tmp}/run", "private-7"
  end

  def test_it_says_that_a_rack_app_is_not_for_it
    assert_match(/is no Rails app.*paceline profile/, audit(rack_app("1"), status: 2).err)
  end

  def test_a_mistyped_code_is_refused_before_anything_boots
    config = write("paceline.yml", "audit:\n  ignore:\n    - n_plus_1\n")

    assert_match(/paceline.yml:3: `n_plus_1` is no check. Did you mean `n_plus_one`/, audit(LIBRARY, "--config", config, status: 2).err)
  end
end
