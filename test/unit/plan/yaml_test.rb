# frozen_string_literal: true

require "test_helper"
require "timeout"
require "unit/helpers/plans"

class YamlTest < Minitest::Test
  include Plans

  CLEAN = "build: echo café\nvary:\n  jit: [off, yjit]\nseed: 1\n"

  def test_files_as_editors_save_them_read_alike
    expected = plan(CLEAN).to_h
    [
      "\uFEFF#{CLEAN}", CLEAN.gsub("\n", "\r\n"), CLEAN.tr("\n", "\r"), "\uFEFF#{CLEAN}".encode("UTF-16LE"),
      CLEAN.encode("Windows-1252"), CLEAN.gsub("\n", "  \n\n"), CLEAN.chomp, "---\n#{CLEAN}---\n", CLEAN.sub("vary", "Vary")
    ].each { |saved| assert_equal expected, plan(saved).to_h, saved.inspect }
  end

  def test_an_empty_file_and_empty_keys_mean_the_defaults
    expected = plan(seed: "1").to_h

    ["", "# Nothing yet.\n", "vary:\nscenario: ~\n"].each { |yaml| assert_equal expected, plan(yaml, seed: "1").to_h }
  end

  def test_anchors_and_merges
    merged = plan("variants:\n  a: &base { jit: off, threads: 2 }\n  b: { <<: *base, threads: 5 }\n").variants.last

    assert_equal({"jit" => "off", "threads" => "5"}, merged.to_h["knobs"])
  end

  def test_a_tag_builds_no_object
    assert_equal "File", plan("build: !ruby/class File").app.build
  end

  def test_mistakes_name_their_line
    assert_refused("paceline.yml:2:", "not valid YAML") { plan("vary:\n\tjit: [off]") }
    assert_refused("paceline.yml:2:", "given twice") { plan("seed: 1\nseed: 2") }
    assert_refused("paceline.yml:3:", "second YAML document") { plan("seed: 1\n---\nseed: 2") }
    assert_refused("paceline.yml:1:", "no anchor") { plan("seed: *none") }
    assert_refused("paceline.yml:1:", "found a list") { plan("- seed: 1") }
    assert_refused("paceline.yml:1:", "Put quotes") { plan("build: {{x}}") }
  end

  def test_an_alias_that_holds_itself_is_refused
    assert_refused("paceline.yml:1:", "nested") { plan("set: &a { <<: *a }") }
  end

  def test_an_alias_bomb_is_refused_quickly
    levels = (1..9).map { |level| "v#{level}: &v#{level} [#{(["*v#{level - 1}"] * 9).join(", ")}]" }
    yaml = "scenario: { actions: { a: [{ post: /, json: { v0: &v0 x, #{levels.join(", ")} } }] } }"

    Timeout.timeout(60) { assert_refused("paceline.yml:1:") { plan(yaml) } }
  end

  def test_oversize_and_binary_files_are_refused
    assert_refused("larger than the limit of 1 MB") { plan("#" * ((1 << 20) + 1)) }
    assert_refused("not a text file") { plan("PK\3\4\0\0") }
  end

  def test_a_bomb_of_merges_ends_quickly
    levels = (1..9).map { |level| "  v#{level}: &v#{level} { <<: [#{(["*v#{level - 1}"] * 9).join(", ")}] }\n" }

    Timeout.timeout(60) { assert_refused("paceline.yml:") { plan("variants:\n  v0: &v0 { jit: off }\n#{levels.join}") } }
  end

  def test_a_bomb_of_empty_lists_is_refused_quickly
    levels = (1..9).map { |level| "v#{level}: &v#{level} [#{(["*v#{level - 1}"] * 9).join(", ")}]" }
    yaml = "scenario: { actions: { a: [{ post: /, json: { v0: &v0 [], #{levels.join(", ")} } }] } }"

    Timeout.timeout(60) { assert_refused("paceline.yml:1") { plan(yaml) } }
  end

  def test_very_deep_nesting_is_refused
    assert_refused("paceline.yml") { plan("build: #{"[" * 8000}#{"]" * 8000}") }
  end

  def test_an_alias_means_the_last_anchor_before_it
    variants = plan("variants:\n  a: &x { threads: 1 }\n  b: *x\n  c: &x { threads: 5 }\n").variants

    assert_equal(%w[1 1 5], variants.map { |variant| variant.knobs.first.value })
  end

  def test_a_key_given_twice_in_two_spellings_is_refused
    assert_refused("paceline.yml:2", "twice") { plan("round_time: 5s\nround-time: 9s\n") }
  end
end
