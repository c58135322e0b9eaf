# frozen_string_literal: true

require "test_helper"
require "json_schemer"
require "minitest/mock"
require "shellwords"
require "yaml"

# Gives every example in the manual and in the help to the code that reads a user's.
class ManualTest < Minitest::Test
  ROOT = File.expand_path("../../..", __dir__)
  PAGES = Dir.glob("{README.md,CHANGELOG.md,docs/*.md,examples/*/README.md}", base: ROOT).to_h { [_1, File.read("#{ROOT}/#{_1}", encoding: "UTF-8")] }
  # These knobs name what the reader's machine has.
  READERS_OWN = /\b(ruby|dir|allocator|database|gem\.\w+)=/
  Main = Paceline::CLI::Main

  def test_the_manuals_command_lines_are_accepted
    lines = blocks("sh").flat_map { command_lines(_1) }

    assert_operator lines.size, :>, 80
    lines.each { assert_accepted(_1) }
  end

  def test_each_commands_help_has_an_example_that_is_accepted
    Main.listed.except("help", "version").each_key do |name|
      help, = capture_io { assert_equal 0, Main.call([name, "--help"]) }
      examples = command_lines(help.partition("Description:").last)

      assert_includes examples.map(&:first), name
      examples.each { assert_accepted(_1) }
    end
  end

  def test_the_manuals_configs_are_read_and_fit_the_schema
    configs = blocks("yaml").grep_v(/\A(jobs|apiVersion):/)
    write("accounts.csv", "login,password,key\nann,secret,abc\n")

    assert_operator configs.size, :>, 8
    configs.each do |text|
      write("paceline.yml", text.gsub(/\{\{env\.\w+\}\}/, "secret"))
      Paceline::Plan::Experiment.new(tmp, {})
      assert_empty complaints(text), text
    end
  end

  def test_the_bundled_configs_fit_the_schema
    files = Dir.glob("#{ROOT}/{examples/*/paceline.yml,studies/**/*.yml}")

    assert_operator files.size, :>=, 2
    files.each { assert_empty complaints(File.read(_1)), _1 }
  end

  def test_each_study_has_commands_that_are_accepted_and_a_row_in_the_manual
    studies = Dir.glob("studies/*/*.yml", base: ROOT)

    assert_operator studies.size, :>, 20
    studies.each do |path|
      lines = command_lines(File.read("#{ROOT}/#{path}").scan(/^#   (.*\n)/).join.sub(/\Aunshare .*\n/, ""))
      assert_includes lines.first, path
      lines.each { assert_accepted(_1) }
      assert_includes PAGES.fetch("docs/studies.md"), "`#{File.basename(path, ".yml")}`"
    end
  end

  def test_the_schema_has_every_key_and_refuses_slips
    assert JSONSchemer.valid_schema?(schema)
    assert_equal Paceline::Plan::Experiment::KEYS.sort, schema["properties"].keys.sort
    ["user: 4", "vary: {jitt: [off]}", "copies: none", "budgets: {tme: 3%}", "scenario: {actions: {a: [{got: /}]}}",
      "scenario: {actions: {a: [{get: /, post: /}]}}"].each { refute_empty complaints(_1), _1 }
  end

  def test_the_manuals_ruby_and_json_parse
    refute_empty blocks("ruby").each { RubyVM::AbstractSyntaxTree.parse(_1) }
    refute_empty blocks("json").each { JSON.parse(_1) }
  end

  def test_the_manuals_links_lead_somewhere
    PAGES.each do |page, text|
      text.gsub(/^```.*?^```/m, "").scan(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/) do |target, anchor|
        path = target.empty? ? "#{ROOT}/#{page}" : File.expand_path("../#{target}", "#{ROOT}/#{page}")
        assert_path_exists path, "in #{page}"
        assert_includes anchors(path), anchor, "in #{page}" if anchor
      end
    end
  end

  def test_the_readme_lists_every_page
    listed = PAGES.fetch("README.md").partition("## Manual").last.scan(%r{\((docs/[\w-]+\.md)\)})

    assert_equal PAGES.keys.grep(%r{\Adocs/}).sort, listed.flatten.uniq.sort
  end

  def test_the_pages_that_the_code_names_exist
    files = Dir.glob("#{ROOT}/{action.yml,{bin,examples/ci,lib,provision}/**/*}").select { File.file?(_1) }
    named = files.flat_map { File.binread(_1).scan(%r{(?<![\w/])docs/[\w-]+\.md}) }

    refute_empty named
    assert_empty named.uniq - PAGES.keys
  end

  private

  def blocks(language) = PAGES.values.flat_map { _1.scan(/^```#{language}\n(.*?)^```/m).flatten }

  def anchors(path) = File.read(path, encoding: "UTF-8").scan(/^#+ (.*)/).map { |(title)| title.downcase.delete("^a-z0-9_ -").tr(" ", "-") }

  # The words after `paceline`, up to a comment or a redirection.
  def command_lines(text)
    text.gsub("\\\n", "").scan(/^ *(?:\w+=\S+ )*paceline (.*)/).map do |(line)|
      Shellwords.split(line.sub(/ +# .*/, "")).take_while { !%w[> | && &].include?(_1) }
    end
  end

  def assert_accepted(words)
    read = lambda do |name, _argument, flags, _output|
      Paceline::Plan::Settings.read((name == "capacity") ? flags.except("rate", "users") : flags, {})
      Paceline::Plan::Matrix.new(flags, {}).variants unless words.any?(READERS_OWN)
    end
    _, complaint = capture_io { Main.stub(:perform, read) { Main.call(words) } }
    assert_empty complaint, "paceline #{words.join(" ")}"
  end

  def schema = (@schema ||= JSON.parse(capture_io { Main.call(%w[schema]) }.first))

  def complaints(yaml) = JSONSchemer.schema(schema).validate(YAML.safe_load(yaml, aliases: true)).map { _1["error"] }
end
