# frozen_string_literal: true

require "test_helper"

# The fixture is a store as release 0.1 wrote it, of a Rack app whose sixth commit allocates more. Never change it.
class StoreTest < Minitest::Test
  FIXTURE = File.expand_path("../../fixtures/history/format-1", __dir__)

  def setup = FileUtils.cp_r(FIXTURE, root)

  def test_format_1_still_opens
    found = result
    step = found.to_h["change_points"].find { _1["metric"] == "allocations" }

    assert_equal [7, 1], [found.commits.size, found.to_h["skipped"].size]
    assert_equal %w[step worse], step.values_at("kind", "outcome")
    assert_match(/allocations per request stepped up by \d+% at \h{10} \(Commit 5\)/, found.sentences.join)
    assert_includes found.exhibits.map(&:title), "Mean time of GET /list"
  end

  def test_a_noisy_metric_says_how_little_is_known
    assert_match(/mean time is known only to about \d+%/, result("mean_ms").sentences.last)
    refute_match(/known only/, result.sentences.last)
  end

  def test_a_damaged_file_is_named_and_the_rest_is_read
    whole = File.read(files.first)
    ["", whole[0, 100], "<<<<<<< HEAD\n#{whole}", "[]", '{"format": 1}', "\xFF\x00".b].each_with_index do |text, index|
      write("store/app/00/#{index}.json", text)
    end

    assert_equal 7, result.commits.size
    assert_match(%r{app/00/0.json.* and 3 more}, result.warnings.to_h["damaged_entries"])
  end

  def test_files_as_windows_checks_them_out_read_alike
    before = result.to_h["change_points"]
    files.each { |path| File.write(path, "\uFEFF#{File.read(path).sub("\n", "\r\n")}") }

    assert_equal before, result.to_h["change_points"]
  end

  def test_a_later_format_is_refused
    write("store/app/00/0.json", '{"format": 2}')

    assert_match(/has format 2.*Update Paceline/, assert_raises(Paceline::InputError) { result }.message)
  end

  def test_entries_against_an_unlinked_reference_are_left_out
    last = store.entries.last.to_h
    store.add(Paceline::History::Entry.new(last.merge("commit" => "a" * 40, "tree" => "a", "reference" => "b" * 40, "measured_at" => "2000")))

    assert_equal 7, result.commits.size
    assert_match(/aaaaaaaaaa\) is left out/, result.warnings.to_h["other_reference"])
  end

  def test_a_series_cannot_name_a_folder_outside_the_store
    assert_raises(Paceline::InputError) { Paceline::History::Store.new(root, "../other") }
  end

  private

  def root = File.join(tmp, "store")

  def files = Dir.glob("#{root}/**/*.json")

  def store = Paceline::History::Store.new(root, "app")

  def result(metric = "allocations")
    plan = Paceline::Plan::Experiment.new(tmp, {})
    writer = Paceline::Run::Writer.new(Dir.mktmpdir("run", tmp), plan.secrets).tap { _1.begin("history", plan.to_h) }
    File.write(File.join(writer.dir, "history.json"), JSON.generate(Paceline::History::Timeline.new(store, nil).to_h(metric)))
    Paceline::Report::Result.of(Paceline::Run::Folder.new(writer.dir))
  end
end
