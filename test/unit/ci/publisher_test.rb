# frozen_string_literal: true

require "test_helper"
require "minitest/mock"
require "nokogiri"
require "support/services"

class PublisherTest < Minitest::Test
  def setup
    @services = Services.new
    @waits = []
  end

  def teardown = @services.stop

  def test_one_comment_is_kept_up_to_date_behind_pages_of_others
    [github, gitlab].each do |env|
      @services.comments.clear
      230.times { @services.add("a remark") }
      assert_empty notify(env, "first")
      @services.add("> #{@services.comments.last["body"]}")
      assert_empty notify(env, "second")

      assert_equal 232, @services.comments.size
      assert_match(/\A<!-- paceline \w+ -->\n### Paceline: no verdict\n\n    second/, @services.comments[230]["body"])
    end
  end

  def test_each_label_has_a_comment_of_its_own
    %w[one two one].each { |label| notify(github, "x", label: label) }

    assert_equal 2, @services.comments.size
  end

  def test_a_rate_limit_is_waited_out
    @services.troubles.push([403, {"retry-after" => "7"}, ["secondary rate limit"]], [429, {}, []])

    assert_empty notify(github, "x")
    assert_equal [[7, 60], 1], [@waits, @services.comments.size]
  end

  def test_a_rate_limit_that_lasts_long_is_reported
    @services.troubles << [403, {"x-ratelimit-remaining" => "0", "x-ratelimit-reset" => (Time.now.to_i + 86_400).to_s}, []]

    assert_match(/comment was not written: .*403.*rate limit lasts for 24 h more/, notify(github, "x").first)
    assert_equal 1, @services.requests.size
  end

  def test_a_comment_whose_answer_was_lost_is_not_made_twice
    @services.troubles.push(nil, proc { [502, {}, []] })

    assert_empty notify(github, "x")
    assert_equal [%w[GET POST GET PATCH], 1], [@services.requests.map { _1.split.first }, @services.comments.size]
  end

  def test_each_failure_is_explained_without_its_secret
    down = [[500, {}, ["broke at #{Services::HOOK} with #{Services::TOKEN}"]]] * 3
    {
      /403 .*not accessible by integration.*from a fork/ => [github.merge("GITHUB_TOKEN" => Services::READ_ONLY)],
      /GITHUB_TOKEN is not set/ => [github.merge("GITHUB_TOKEN" => "")],
      /GITHUB_API_URL is not set/ => [github.except("GITHUB_API_URL")],
      /401.*`api` scope/ => [gitlab.merge("GITLAB_TOKEN" => "wrong")],
      /no list of comments/ => [github, [200, {}, ["<html>"]]],
      /answered 302/ => [github, [302, {"location" => "#{@services.url}/elsewhere"}, []]],
      /answered 500 \(broke at \[secret\] with \[secret\]\)/ => [github.merge(hook), *down],
      /only GitHub Actions and GitLab CI/ => [{}],
      /webhook was not called: .*404 \(no_service\)/ => [gitlab.merge(hook("#{@services.url}/services/T0/B0/revoked"))],
      /webhook was not called: its address is no http/ => [gitlab.merge(hook("hooksecret123"))]
    }.each do |expected, (env, *troubles)|
      @services.troubles.replace(troubles)

      assert_match expected, notify(env, "x").join
    end
  end

  def test_a_service_that_is_down_is_tried_three_times
    @services.stop

    assert_match(/127.0.0.1 gave no answer/, notify(github, "x").first)
    assert_equal 2, @waits.size
  end

  def test_a_push_has_nothing_to_comment_on
    assert_empty notify(github.merge("GITHUB_EVENT_PATH" => write("push.json", "{}")), "x")
    assert_empty @services.requests
  end

  def test_text_stays_text_in_a_message_and_in_xml
    text = "<!channel> & </testcase>\e[0m"
    notify(github.merge(hook), text, label: "@all")
    xml = Nokogiri::XML(Paceline::Ci::Junit.new(Paceline::Ci::JobOutcome.new(nil, text, nil)).to_s, &:strict)

    assert_includes @services.messages.first, "&lt;!channel&gt; &amp; &lt;/testcase&gt;"
    refute_includes @services.comments.first["body"], "@all"
    assert_equal "<!channel> & </testcase> [0m", xml.at("error")["message"]
  end

  private

  def github
    {"GITHUB_ACTIONS" => "true", "GITHUB_API_URL" => @services.url, "GITHUB_REPOSITORY" => "o/r", "GITHUB_TOKEN" => Services::TOKEN,
     "GITHUB_EVENT_PATH" => write("event.json", '{"pull_request": {"number": 7}}')}
  end

  def gitlab
    {"GITLAB_CI" => "true", "CI_API_V4_URL" => @services.url, "CI_MERGE_REQUEST_PROJECT_ID" => "5", "CI_MERGE_REQUEST_IID" => "7",
     "GITLAB_TOKEN" => Services::TOKEN}
  end

  def hook(url = "#{@services.url}#{Services::HOOK}") = {"PACELINE_WEBHOOK_URL" => url}

  def notify(env, error, **options)
    publisher = Paceline::Ci::Publisher.new(Paceline::Ci::Service.detect(env), env, comment: true, **options)
    Paceline::Ci::ServiceClient.stub(:sleep, ->(seconds) { @waits << seconds }) { publisher.notify(nil, error) }
  end
end
