# frozen_string_literal: true

require "support/end_to_end"
require "csv"

class RedmineTest < EndToEnd
  APP = "/usr/share/redmine"
  CONFIG = File.join(ROOT, "examples/redmine/paceline.yml")
  FOLDERS = [APP, "/etc/redmine", "/var/lib/dbconfig-common", *%w[lib cache log].map { "/var/#{_1}/redmine" }].freeze

  def setup
    skip "Debian's Redmine is not installed; .ci/install installs it" unless File.directory?(APP)
  end

  def test_every_action_works
    run = assert_unchanged(*FOLDERS) { check(APP, "--config", CONFIG) }

    assert_includes run.out, "Every action works."
  end

  def test_a_short_comparison_leaves_no_trace
    arguments = [APP, "--config", CONFIG, "--vary", "allocator=glibc,jemalloc", "--round-time", "2s", "--out", "run"]
    run = assert_unchanged(*FOLDERS) { compare(*arguments) }
    accounts = CSV.read(File.join(ROOT, "examples/redmine/accounts.csv"), headers: true)

    assert_equal %w[glibc jemalloc], run.variants("observed", "allocator")
    assert_equal [0, 0], run.variants("errors")
    assert_equal 1, run.primary.size
    refute_stored "#{tmp}/run", *accounts["password"].uniq, *accounts["key"]
  end

  private

  # Redmine runs on Debian's gems alone, so Puma has to be installed for it.
  def environment = super.except("GEM_PATH")
end
