# frozen_string_literal: true

require "support/rails_apps"

class ForumStartupTest < EndToEnd
  def test_the_forum_starts_with_and_without_bootsnap
    run = paceline("startup", RailsApps::FORUM, "--vary", "bootsnap=off,on", "--rounds", "1", "--verbose")

    assert_match(/^cold start-up time \(s\) +[\d.]+ +[\d.]+/, run.out)
    assert_match(/^gems of bootsnap=on.*^activerecord +\d/m, run.out)
    assert_match(/^initializers of bootsnap=off.*^eager_load! +\d/m, run.out)
  end
end
