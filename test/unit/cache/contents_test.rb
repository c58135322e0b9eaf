# frozen_string_literal: true

require "test_helper"

class CacheContentsTest < Minitest::Test
  def setup = (@before = ENV["XDG_CACHE_HOME"])

  def teardown = (ENV["XDG_CACHE_HOME"] = @before)

  def test_clearing_removes_only_what_paceline_can_make_again
    ENV["XDG_CACHE_HOME"] = tmp
    entry = "paceline/prepared/#{"a" * 32}-1-b"
    ours = ["#{entry}/record", "paceline/gems/a", "paceline/postgresql/a", "paceline/packages.part/a"]
    others = %w[elsewhere/a other/a paceline/prepared/part-one/a paceline/runs/a paceline/seal.key]
    (ours + others).each { |name| write(name) }
    ["#{entry}/link", "paceline/packages"].each { |name| File.symlink("#{tmp}/elsewhere", "#{tmp}/#{name}") }
    Paceline::Cache::Contents.new.clear(all: true)

    assert_equal others, (ours + others).select { |name| File.exist?("#{tmp}/#{name}") }
    assert_equal %w[prepared runs seal.key], Dir.children("#{tmp}/paceline").sort
  end

  def test_an_empty_or_relative_variable_names_no_cache
    ["", ".", "tmp"].each do |value|
      ENV["XDG_CACHE_HOME"] = value

      assert_equal "#{Dir.home}/.cache/paceline", Paceline::Sandbox::Workspace.cache
    end
  end
end
