# frozen_string_literal: true

require_relative "editing"

class FixPatchFilesTest < Minitest::Test
  include Editing

  LINES = (1..12).map { "line #{_1}\n" }.join
  PATCH = "--- a/app/a.rb\n+++ b/app/a.rb\n@@ -1,3 +1,3 @@\n line 1\n-line 2\n+two\n line 3\n"

  def test_git_makes_of_a_diff_what_its_edits_make
    random = Random.new(1)
    40.times do |number|
      text = Array.new(random.rand(1..14)) { %w[a b é].sample(random: random) }.join(number.odd? ? "\r\n" : "\n")
      source = Fix::Source.new("my app/a.rb", text + ["", "\n"].sample(random: random))
      offsets = (0..source.text.size).map { source.text[0, _1].bytesize }.sample(4, random: random).sort
      edits = offsets.each_slice(2).map { |from, to| source.replace(from, to || from, ["X", "Y\n", "\nZ"].sample(random: random)) }
      file = write("app/my app/a.rb", source.text)
      Paceline::Sandbox::Patch.new(write("a.patch", Fix::UnifiedDiff.of(edits))).apply("#{tmp}/app")

      assert_equal Fix::Edit.apply(edits).b, File.binread(file), Fix::UnifiedDiff.of(edits)
    end
  end

  def test_patches_for_near_lines_apply_alone_in_turn_and_together
    candidates = files.written([proposal("line 4", "four"), proposal("line 6", "six")])
    candidates.reverse_each { _1.patch.apply(app) }
    in_turn = File.read(file)
    File.write(file, LINES)
    files.apply(files.together(candidates).patch, app)

    assert_equal [LINES.sub("line 4", "four").sub("line 6", "six")] * 2, [in_turn, File.read(file)]
    assert_equal({"app/a.rb" => [6]}, candidates.last.changed_lines)
  end

  def test_patches_for_the_same_text_do_not_go_together
    assert_nil files.together(files.written([proposal("line 4", "four"), proposal("4\nline 5", "x")]))
    assert_nil files.together([PATCH, PATCH.sub("two", "2")].map { files.given(write("a.patch", _1)) })
  end

  def test_a_line_that_may_hold_a_secret_is_no_context
    source = Fix::Source.new("config/a.rb", %(password = "hunter2"\nb\nc\n))

    refute_includes Fix::UnifiedDiff.of([source.insert(source.text.index("c"), "x")]), "hunter2"
  end

  def test_a_patch_that_has_to_quote_a_secret_is_known
    lines = [%(api_key = "abc"), %(url = "redis://:pw@host"), %(Api.new("sk_live_51Habc9XyZ12345678")), %(title = "All posts")]
    quoting = lines.map do |line|
      source = Fix::Source.new("app/a.rb", "#{line}\nPost.all\n")
      Fix::Proposal.new(edits: [source.insert(source.text.size - 1, ".x")]).quotes_secret?
    end

    assert_equal [true, true, true, false], quoting
    assert_equal "#{tmp}/a.patch", files.given(write("a.patch", PATCH.sub("two", lines[1]))).outside
  end

  def test_applying_keeps_the_files_mode_and_never_loses_an_edit
    patch = files.given(write("a.patch", "#{PATCH}--- /dev/null\n+++ b/db/new.rb\n@@ -0,0 +1 @@\n+new\n")).patch
    File.write(file, "#{LINES}an edit\n")

    assert_match(/a.rb has changed since it was measured/, assert_raises(Paceline::Error) { files.apply(patch, app) }.message)
    assert_equal ["#{LINES}an edit\n", false], [File.read(file), File.exist?("#{app}/db/new.rb")]

    File.write(file, LINES)
    File.chmod(0o600, file)
    files.apply(patch, app)

    assert_equal [LINES.sub("line 2", "two"), 0o600, "new\n"], [File.read(file), File.stat(file).mode & 0o777, File.read("#{app}/db/new.rb")]
  end

  def test_a_given_patch_may_have_paths_from_the_repository_or_bare_ones
    app
    Paceline::Sandbox::Git.new(tmp).run("init", "-q")
    texts = [PATCH, "diff --git a/shop/app/a.rb b/shop/app/a.rb\n#{PATCH.gsub("/app/", "/shop/app/")}", PATCH.gsub(%r{ [ab]/}, " ")]

    texts.each { assert_equal({"app/a.rb" => [2]}, files.given(write("a.patch", _1)).changed_lines) }
  end

  def test_a_given_patch_that_does_not_fit_is_refused
    {
      "words\n" => /is no patch/, PATCH.sub("line 1", "other") => /does not apply.*app.a.rb/,
      "diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n@@ -0,0 +1 @@\n+x\n" => /a link/,
      "--- /dev/null\n+++ b/../out.rb\n@@ -0,0 +1 @@\n+x\n" => /does not apply/
    }.each do |text, message|
      assert_match message, assert_raises(Paceline::InputError) { files.given(write("a.patch", text)) }.message
    end
    assert_match(/cannot be read/, assert_raises(Paceline::InputError) { files.given("#{tmp}/none") }.message)
  end

  private

  def file = (@file ||= write("shop/app/a.rb", LINES))

  def app = File.dirname(file, 2)

  def files = (@files ||= Fix::PatchFiles.new(Paceline::Plan::Experiment.new(app, {}), app, FileUtils.mkdir("#{tmp}/work").first))

  def proposal(old, new)
    @source ||= Fix::Source.new("app/a.rb", LINES)
    edit = @source.replace(LINES.index(old), LINES.index(old) + old.size, new)
    Fix::Proposal.new(title: new, findings: [], edits: [edit], caveats: [])
  end
end
