# frozen_string_literal: true

require "test_helper"

class TreeTest < Minitest::Test
  def test_code_changes_the_digest_and_what_a_run_writes_does_not
    write("app/models/post.rb", "old")
    before = digest
    %w[log/production.log tmp/cache/view.rb db/development.sqlite3 result.json run/report.html node_modules/a/index.js].each { write(_1, "new") }

    assert_equal before, digest
    write("app/models/post.rb", "new")
    refute_equal before, digest
  end

  def test_git_adds_what_it_tracks_and_leaves_out_what_it_ignores
    write("words.txt", "old")
    write(".gitignore", "local.yml\n")
    [%w[init --quiet], %w[add --all]].each { |words| system("git", "-C", tmp, *words, exception: true, err: File::NULL) }
    before = digest
    write("local.yml", "mine")

    assert_equal before, digest
    assert_equal 3, [before, write("words.txt", "new") && digest, write("untracked.rb") && digest].uniq.size
  end

  private

  def digest = Paceline::Run::Tree.new(tmp).digest
end
