# frozen_string_literal: true

require "support/end_to_end"
require "support/repositories"

# Runs the commands of the tutorial and the README, as they are written, on a copy of the forum.
class TutorialTest < EndToEnd
  include Repositories

  TUTORIAL = File.read("#{ROOT}/docs/tutorial.md", encoding: "UTF-8")
  README = File.read("#{ROOT}/README.md", encoding: "UTF-8")
  # FirstUseTest runs bin/demo, and bin/test is what runs the tests.
  RUN_ELSEWHERE = %w[bin/demo bin/test].freeze
  # Other tests wait for verdicts. The counts show the tutorial's change after one round.
  SHORT_ROUNDS = "rounds: 1\nround_time: 0.2s\nwarmup: 2\n"

  def test_the_tutorial_leads_from_a_clone_to_a_report_of_the_change
    copy_clone
    copy_forum
    printed = follow_tutorial

    assert_includes printed.fetch("paceline check"), "Every action works."
    assert_match(%r{more: .* FROM users .* app/views/}, printed.fetch("paceline diff main"))
    compared = printed.fetch("paceline compare --vary ref=main,.")
    assert_match(%r{\Aref=\. against ref=main .*app/views/posts/_post\.html\.erb}m, compared)
    assert_path_exists File.expand_path(printed.fetch("paceline report latest").chomp, app)
    assert_nothing_left
  end

  def test_the_readme_has_the_tutorials_commands
    assert_equal RUN_ELSEWHERE + commands(TUTORIAL), commands(README)
  end

  private

  def clone_dir = "#{tmp}/clone"

  def app = "#{tmp}/forum"

  # The gems that Paceline depends on come from GEM_PATH, so that nothing is compiled.
  def copy_clone
    copy_tracked(ROOT, clone_dir)
    write("gemrc", "install: --local --no-document\n")
  end

  # A reader's app has development data, and no paceline.yml.
  def copy_forum
    copy_tracked("#{ROOT}/examples/forum", app, except: %w[paceline.yml .bundle/config])
    execute!("bin/rails", "db:prepare", chdir: app)
    git(app, "init", "--quiet", "--initial-branch", "main")
    commit(app, "start")
  end

  def copy_tracked(from, to, except: [])
    files = git(from, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    files = (files - except).select { File.file?("#{from}/#{_1}") }
    execute!("cp", "--parents", *files, FileUtils.mkdir_p(to).first, chdir: from)
  end

  # Returns what each command printed.
  def follow_tutorial
    TUTORIAL.scan(/^```(?:sh|diff)\n.*?^```/m).each_with_object({}) do |block, printed|
      apply(block) if block.start_with?("```diff")
      commands(block).each { printed[_1] = shell(_1) }
    end
  end

  def commands(markdown)
    lines = markdown.scan(/^```sh\n(.*?)^```/m).join.lines(chomp: true)
    lines.map { _1.sub(/ +# .*/, "") }.reject(&:empty?)
  end

  def shell(command)
    env = {
      "GEMRC" => "#{tmp}/gemrc", "GEM_HOME" => "#{tmp}/gems", "PACELINE_CACHE_SIZE" => nil,
      "PATH" => "#{tmp}/gems/bin:#{environment.fetch("PATH")}"
    }
    folder = command.start_with?("gem ") ? clone_dir : app
    printed = execute!("bash", "-ec", command, env:, chdir: folder)
    File.write("#{app}/paceline.yml", SHORT_ROUNDS, mode: "a") if command == "paceline init"
    printed
  end

  def apply(diff)
    path = File.join(app, TUTORIAL[%r{`(app/\S+\.rb)`}, 1])
    removed, added = diff.scan(/^[-+](.*)/).flatten
    source = File.read(path)

    assert_includes source, removed
    File.write(path, source.sub(removed) { added })
  end
end
