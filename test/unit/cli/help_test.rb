# frozen_string_literal: true

require "test_helper"

class HelpTest < Minitest::Test
  Main = Paceline::CLI::Main

  def test_every_command_is_listed_whole_and_the_everyday_ones_first
    text = help("--help")

    assert_match(/\AUsage: .*\n\nEvery day:\n(  .*\n)*  compare /, text)
    Main.listed.each { |name, command| assert_includes text.split.join(" "), "#{name} #{command.description}" }
    assert_equal text, help
  end

  def test_every_command_names_its_group
    groups = Paceline::CLI::CommandList::GROUPS.keys - [:other]

    Main::COMMANDS.each { assert_includes groups, Main.command(_1).group, _1 }
  end

  def test_a_commands_help_has_every_flag_whole
    Main.listed.each do |name, command|
      words = help("help", name).split.join(" ")

      command.options.each_value { assert_includes words, _1.description }
    end
  end

  def test_a_long_example_can_still_be_pasted
    line = "    paceline compare#{" --path /some/page" * 12}"
    lines = Paceline::CLI::HelpText.example(line)

    assert_operator lines.map(&:size).max, :<=, 100
    assert_equal line.split, lines.join("\n").gsub("\\\n", "").split
  end

  private

  def help(*words)
    text, = capture_io { assert_equal 0, Main.call(words) }
    text.each_line(chomp: true) { assert_operator _1.size, :<=, 100, _1 }
    text
  end
end
