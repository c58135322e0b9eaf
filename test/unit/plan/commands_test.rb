# frozen_string_literal: true

require "test_helper"

class CommandsTest < Minitest::Test
  def test_a_shell_is_used_for_all_commands_or_for_none
    assert_equal [%w[ruby -e a;b], %w[ls]], words("ruby -e 'a;b'", "ls")
    ["ls | wc", "A=1 ls", "exit 1", 'echo "$HOME"'].each do |text|
      assert_equal [%w[/bin/sh -c ls], ["/bin/sh", "-c", text]], words("ls", text)
    end
    assert_equal [%w[echo a|b]], words("echo a|b", shell: "none")
  end

  def test_variants_are_named_by_what_differs
    assert_equal ["a", "a (2)"], names("a", "a")
    assert_equal %w[env.A=1 env.A=2], names("a", vary: %w[env.A=1,2])
    assert_equal ["x with jit=off", "x with jit=yjit", "y with jit=off", "y with jit=yjit"], names("a", "b", name: %w[x y], vary: %w[jit=off,yjit])
    assert_equal ["app --token=[secret]"], names("app --token=abcdef")
  end

  def test_flags_that_do_not_fit_are_refused
    {
      {vary: %w[workers=1,2]} => /`workers` is a knob for apps/, {name: %w[x]} => /2 commands and 1 of --name/,
      {higher_is_better: true} => /--extract/, {extract: "("} => /--extract: .*regular expression/,
      {metric: "throughput_rps"} => /does not measure/, {worker: true, extract: "1"} => /does not go with --worker/
    }.each { |flags, message| assert_match message, assert_raises(Paceline::InputError) { plan("a", "b", **flags) }.message }
  end

  def test_the_last_match_gives_the_number
    extract = Paceline::Plan::Extract.new('fps: (\S+)')

    assert_equal [1200.5, 0.0015], ["fps: 3\nfps: 1,200.5\n", "fps: 1.5e-3"].map { |text| extract.value(text) { flunk _1 } }
    assert_equal 9e-5, Paceline::Plan::Extract.new("took ([0-9.]+)").value("took 9.0e-05") { flunk _1 }
    assert_match(/only a part/, catch(:why) { Paceline::Plan::Extract.new("([0-9.]+)").value("9.0e-05") { throw :why, _1 } })
    assert_match(/`59,94` where .* should find one number/, catch(:why) { extract.value("fps: 59,94") { throw :why, _1 } })
  end

  private

  def plan(*texts, **flags) = Paceline::Plan::Commands.new(texts, flags.transform_keys(&:to_s))

  def words(...) = plan(...).commands.map(&:words)

  def names(...) = plan(...).variants.map(&:name)
end
