# frozen_string_literal: true

require "support/end_to_end"

class TestingProfileTest < EndToEnd
  WORK = "def churn = Array.new(200_000) { |number| number.to_s }.size\n"

  def test_a_minitest_test_is_profiled_also_when_it_fails
    run = execute(RbConfig.ruby, "-I#{ROOT}/lib", write("tests.rb", <<~RUBY))
      require "minitest/autorun"
      require "paceline/minitest"
      #{WORK}
      class WorkTest < Minitest::Test
        def test_passes = assert_equal(200_000, paceline_profile(mode: :allocations, out: "objects") { churn })
        def test_fails = paceline_profile(out: "time") { sleep(0.05) && flunk }
      end
    RUBY

    assert_equal 1, run.status, run.to_s
    assert_includes run.out, "2 runs, 2 assertions, 1 failures, 0 errors"
    assert_match(/Profile of WorkTest#test_passes:\n.*costliest line is tests.rb:3.*\nA test takes [\d,]+ new objects/, run.err)
    assert_includes File.read("#{tmp}/objects/report.html"), "churn"
    assert_match(/A test takes [\d.,]+ ms of wall time/, paceline("report", "time", "--format", "text").out)
  end

  def test_an_rspec_example_is_profiled_into_a_new_run
    run = execute(RbConfig.ruby, "-I#{ROOT}/lib", write("specs.rb", <<~RUBY))
      require "rspec/autorun"
      require "paceline/rspec"
      #{WORK}
      RSpec.describe("work") { it("churns") { paceline_profile(mode: :allocations) { churn } } }
    RUBY

    assert_equal 0, run.status, run.to_s
    assert_includes File.read(run.err[/Profile of work churns:.*The flame graph is in (\S+)/m, 1]), "churn"
  end
end
