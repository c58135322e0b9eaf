# frozen_string_literal: true

require "support/end_to_end"

class StudiesTest < EndToEnd
  FORUM = File.join(ROOT, "examples/forum")

  def test_every_config_is_read
    configs = Dir.glob("#{ROOT}/studies/*/*.yml").grep_v(/compiler/)

    assert_operator configs.size, :>, 20
    configs.each { assert_operator Paceline::Plan::Experiment.new(FORUM, {"config" => _1}).scenario.actions.size, :>, 0 }
  end

  def test_the_added_pages_answer_alike_in_both_ways
    %w[queries find_each].each do |study|
      run = assert_unchanged(FORUM) do
        compare(FORUM, "--config", "#{ROOT}/studies/forum/#{study}.yml", "--set", "ruby=#{RbConfig.ruby}", "--warmup", "12")
      end

      assert_equal [0, 0], run.variants("errors")
      refute_includes run.warnings.keys, "responses_differ"
    end
  end

  def test_the_runner_names_the_studies_that_there_are
    run = execute("#{ROOT}/studies/run", "jit")

    assert_equal 2, run.status
    assert_match(%r{no study jit.* forum/jit .* redmine/jit}, run.err)
  end
end
