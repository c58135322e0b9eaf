# frozen_string_literal: true

require "test_helper"

class LaunchTest < Minitest::Test
  FORUM = Paceline::Suite::Forum::DIR

  def test_missing_gems_are_installed_only_where_bundle_install_cannot_have_covered_them
    assert_path_exists File.join(FORUM, "config.ru")
    refute_predicate launch, :install_gems?
    assert_predicate launch.tap { _1.commit = "0" * 40 }, :install_gems?
    assert_predicate launch.tap { _1.pins["rack"] = "3.0.0" }, :install_gems?
    assert_predicate launch.tap { _1.install_gems = true }, :install_gems?
  end

  private

  def launch = Paceline::Sandbox::Launch.new(FORUM, {})
end
