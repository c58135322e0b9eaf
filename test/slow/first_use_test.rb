# frozen_string_literal: true

require "support/end_to_end"

class FirstUseTest < EndToEnd
  def test_an_app_without_a_gemfile_gets_a_server_with_an_empty_cache
    app = rack_app
    run = assert_unchanged(app) { check(app, env: {"GEM_PATH" => nil, "XDG_CACHE_HOME" => "#{tmp}/my cache"}) }

    assert_includes run.out, "Every action works."
  end

  def test_the_demo_compares_two_variants_of_the_forum
    result = JSON.parse(execute!("#{ROOT}/bin/demo", *short([]), env: {"GEM_PATH" => nil}))

    assert_equal [0, 0], result["variants"].map { _1["errors"] }
    assert_equal 1, result["rounds"]
  end
end
