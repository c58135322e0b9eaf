# frozen_string_literal: true

require "support/rails_apps"

class RailsDataTest < EndToEnd
  include RailsApps

  def setup = fill_database("#{outside}/production.sqlite3", "production")

  def test_a_reset_in_setup_spares_the_original_and_each_checkout_and_round_starts_from_its_result
    app = rails_app("setup: bin/rails db:reset\n#{AS}#{WRITE}")
    other = rails_app("", name: "other")
    fill_database("#{other}/storage/development.sqlite3", "other")
    variants = %w[--variant old:dir=other --variant new:dir=app]
    assert_unchanged(app, other, outside) { compare(app, *variants, "--rounds", "2") }

    assert_equal [["seeded"]] * 4, notes_at_each_boot
    assert_includes visits.last["notes"], "added"
  end

  def test_a_reused_copy_keeps_the_writes_of_earlier_rounds
    app = rails_app("copies: reuse\n#{AS}#{WRITE}")
    assert_unchanged(outside) { bench(app, "--rounds", "2") }

    assert_equal [%w[production], %w[production added]], notes_at_each_boot.map(&:uniq)
  end

  def test_read_only_data_serves_reads_and_turns_writes_away
    app = rails_app("copies: read_only\nscenario:\n#{WRITE}")
    run = assert_unchanged(outside) { check(app, env: {"SWITCHES" => "open"}, status: 3) }

    assert_match(%r{ok +GET /notes -> 200.*FAILED POST /notes -> 500.*readonly}m, run.out)
    assert_equal [["production"]], notes_at_each_boot
  end

  def test_a_database_on_another_host_is_refused
    run = check(rails_app(""), env: {"DATABASE_URL" => "postgres://ann:damson@db.invalid/notes"}, status: 2)

    assert_match(/postgres\w* on the host db.invalid.*did not connect/, run.err)
    refute_includes run.err, "damson"
  end

  def test_a_server_that_cannot_be_copied_is_refused_before_anything_connects
    contacted = contacted? do |port|
      run = check(rails_app(""), env: {"DATABASE_URL" => "sqlserver://127.0.0.1:#{port}/notes"}, status: 2)

      assert_includes run.err, "did not connect"
    end

    refute contacted
  end

  private

  def notes_at_each_boot = visits.uniq { |visit| visit["pid"] }.map { |visit| visit["notes"] }
end
