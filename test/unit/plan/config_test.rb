# frozen_string_literal: true

require "test_helper"
require "unit/helpers/plans"

class PlanConfigTest < Minitest::Test
  include Plans

  BASE = <<~YAML
    setup: ruby $PACELINE_CONFIG_DIR/setup.rb
    host: shop.test
    users: 4
    rounds: 3
    vary: { jit: [off, yjit] }
    scenario:
      data: { row: rows.csv }
      actions: { read: [get: "/{{row.id}}"] }
  YAML

  def setup
    write("shared/base.yml", BASE)
    write("shared/rows.csv", "id\n7\n")
  end

  def test_a_file_takes_the_keys_of_the_one_that_it_extends_with_their_paths
    found = plan("extends: shared/base.yml\nusers: 2\n")

    assert_equal [2, 3, "shop.test"], [found.settings.users, found.settings.rounds, found.app.host]
    assert_equal %w[jit=off jit=yjit], found.variants.map(&:name)
    assert_equal "#{tmp}/shared", found.app.config_dir
    assert_includes found.scenario.endpoints, "read: GET /{{row.id}}"
  end

  def test_a_key_replaces_its_rival_and_an_empty_one_removes
    found = plan("extends: shared/base.yml\nrate: 5\nbudget: 1m\nhost:\nvariants: { a: { threads: 1 }, b: { threads: 2 } }\n")

    assert_equal [5.0, nil, 60.0, nil], [found.settings.rate, found.settings.rounds, found.settings.budget, found.app.host]
    assert_equal %w[a b], found.variants.map(&:name)
  end

  def test_files_form_a_chain
    write("shared/middle.yml", "extends: base.yml\nusers: 9\n")

    assert_equal [9, 3], plan("Extends: shared/middle.yml").settings.to_h.values_at("users", "rounds")
  end

  def test_mistakes_name_the_file_that_has_them
    write("shared/loop.yml", "users: 2\nextends: ../paceline.yml\n")
    write("shared/wrong.yml", "users: 2\nrounds: many\n")
    {
      "extends: base.yml" => /paceline.yml:1: there is no file .*base.yml/,
      "extends: shared" => /paceline.yml:1: .* is a folder/,
      "extends: [a.yml, b.yml]" => /takes one file/,
      "extends: ~/no-such.yml" => %r{no file #{Regexp.escape(Dir.home)}/no-such.yml},
      "extends: shared/loop.yml" => /loop.yml:2: .* leads back/,
      "extends: shared/wrong.yml" => /wrong.yml:2: /,
      "extends: shared/base.yml\nbuild: sh $PACELINE_CONFIG_DIR/build.sh" => /paceline.yml:2: .*base.yml:1, in another folder/
    }.each { |text, message| assert_refused(message) { plan(text) } }
  end
end
