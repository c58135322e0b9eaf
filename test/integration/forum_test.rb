# frozen_string_literal: true

require "support/end_to_end"

class ForumTest < EndToEnd
  def test_every_action_of_the_forums_scenario_works
    forum = File.join(ROOT, "examples/forum")
    run = assert_unchanged(forum) { check(forum) }

    assert_includes run.out, "Every action works."
    assert_match(%r{^reply through the API\n +ok +POST /api/topics/\d+/posts -> 201}, run.out)
  end
end
