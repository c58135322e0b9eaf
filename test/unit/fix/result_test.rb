# frozen_string_literal: true

require "json"
require "test_helper"

class FixResultTest < Minitest::Test
  def test_a_migration_is_part_of_the_command
    refute_match(/db:migrate/, command(result))
    assert_match(%r{all\.patch && bin/rails db:migrate\z}, command(result { with_index(_1) }))
    assert_match(%r{\AApplied\. Now run bin/rails db:migrate\.}, command(result { with_index(_1)["applied"] = true }))
  end

  def test_it_names_the_patch_that_fresh_rounds_have_not_confirmed
    found = result { with_index(_1)["combined"].merge!("confirmed" => false, "unconfirmed" => ["An index"]) }

    assert_match(/\A2 patches passed .* fresh rounds confirmed "An index"\./, found.sentences.first)
    assert_equal "Patches that are not confirmed", found.tables.first.title
    assert_match(/\ATo apply them all .* anyway/, command(found))
  end

  def test_a_patch_that_ran_out_of_time_is_not_called_rejected
    assert_match(%r{^Not proven: Add an index .* paceline fix --patch /\S+/tried/\w\.patch$}, result.footnotes.join("\n"))
    assert_match(/^Rejected: Add an index/, result { _1["rejected"][0]["cause"] = "worse" }.footnotes.join("\n"))
  end

  def test_the_markdown_has_each_patch_once_as_a_diff
    text = Paceline::Report::Formats::Markdown.new(result).render

    assert_equal [1, 1], [text.scan("| 1. Preload").size, text.scan("```diff\n--- a/").size]
  end

  def test_the_markdown_keeps_the_users_own_folders_to_itself
    found = result
    text = Dir.chdir(File.dirname(found.run.dir)) { Paceline::Report::Formats::Markdown.new(found).render }

    assert_match(%r{--patch run/tried/.*^- Run: run$}m, text)
  end

  def test_its_rounds_are_those_of_its_longest_comparison
    assert_equal 40, result { _1["rejected"][0]["rounds"] = 40 }.rounds
  end

  private

  def result
    dir = File.join(Dir.mktmpdir(nil, tmp), "run")
    FileUtils.cp_r(File.expand_path("../../fixtures/runs/format-1/fix", __dir__), dir)
    head = JSON.parse(File.read("#{dir}/run.json"))
    yield head["fix"] if block_given?
    File.write("#{dir}/run.json", JSON.generate(head))
    Paceline::Report::Result.of(Paceline::Run::Folder.new(dir))
  end

  def with_index(fix) = fix.tap { fix["fixes"] << fix["fixes"][0].merge("title" => "An index", "files" => ["db/migrate/1_add.rb"]) }

  def command(result) = result.listings.first.join(": ")
end
