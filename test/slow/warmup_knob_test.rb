# frozen_string_literal: true

require "support/end_to_end"

# This installs Puma for another Ruby, the first time.
class WarmupKnobTest < EndToEnd
  RUBY = "ruby=#{ENV.fetch("PACELINE_RUBIES", "/opt/rubies")}/3.4"

  def test_the_heap_is_compacted_before_the_fork_only_when_it_is_on
    app = bundled_app
    write("app/config/puma.rb", %(before_fork { Process.warmup } if ENV["WHO"] == "own"\n))
    variants = %w[off:warmup=off,env.WHO=own on:warmup=on,env.WHO=ours].flat_map { |variant| ["--variant", variant] }
    compare(app, "--set", RUBY, "--set", "workers=1", "--set", "preload=on", *variants)

    assert_equal [%w[ours 1], %w[own 0]], journal.uniq.sort
  end

  def test_without_a_fork_it_has_no_effect
    assert_match(/warmup=on had no effect.*workers=1/, bench(bundled_app, "--set", RUBY, "--set", "warmup=on", status: 3).err)
  end

  private

  def bundled_app
    rack_app('note ENV["WHO"], GC.stat(:compact_count)').tap do |app|
      write("app/Gemfile", %(source "https://rubygems.org"\ngem "puma"\ngem "rack"\n))
      share_gems(app)
      execute!("bundle", "install", "--local", chdir: app)
    end
  end

  def environment = super.except("GEM_PATH")
end
