# frozen_string_literal: true

require "support/end_to_end"

class BadInputTest < EndToEnd
  def test_bad_usage_says_what_to_do
    app = rack_app
    {
      [app] => /nothing to compare/,
      [app, "--vary", "jitt=off,yjit"] => /`jitt` is no knob.*jit/,
      [app, "--vary", "env.A=1,2", "--users", "many"] => /--users: /,
      [app, "--vary", "env.A=1,2", "--metric", "queries"] => /does not measure queries/,
      [app, "--vary", "env.A=1,2", "--colour"] => /--colour/,
      ["missing", "--vary", "env.A=1,2"] => /no folder .*missing/,
      [tmp, "--vary", "env.A=1,2"] => /has no config.ru/
    }.each do |arguments, message|
      run = paceline("compare", *arguments, status: 2)

      assert_match message, run.err
      assert_empty run.out
    end
  end

  def test_a_flag_that_would_be_ignored_is_refused
    app = rack_app

    assert_match(/--build goes with --command/, paceline("noise", app, "--build", "make", status: 2).err)
    assert_match(/--extract goes with --command/, paceline("bisect", "a", "b", app, "--extract", "fps", status: 2).err)
    assert_match(/--path is for an app/, paceline("noise", "--path", "/", "--command", "true", status: 2).err)
    assert_match(/--path once/, paceline("startup", app, "--path", "/a", "--path", "/b", status: 2).err)
  end

  def test_a_mistake_in_the_file_has_its_line_and_the_nearest_key
    app = rack_app(config: "scenario:\n  actions:\n    home:\n      wieght: 2\n      steps: [get: /]\n")

    assert_match(/paceline.yml:4.*wieght.*weight/, check(app, status: 2).err)
  end

  def test_a_folder_in_use_is_not_taken_for_the_run
    write("results/notes.txt", "Mine.")

    assert_unchanged("#{tmp}/results") { assert_includes bench(rack_app, "--out", "results", status: 2).err, "is not empty" }
  end

  def test_help_and_version_go_to_stdout
    assert_includes paceline("compare", "--help").out, "--round-time"
    assert_equal "paceline #{Paceline::VERSION}\n", paceline("--version").out
  end
end
