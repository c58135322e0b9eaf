require "test_helper"

class ApiTest < ActionDispatch::IntegrationTest
  test "topics are read without a token" do
    get api_topics_path
    assert_equal ["Noisy chain"], response.parsed_body["topics"].pluck("title")

    get api_topic_path(@topic)
    assert_equal [["user1", "It **squeaks** uphill."]], response.parsed_body["posts"].pluck("author", "body")
  end

  test "a reply belongs to the owner of the token" do
    reply "Oil it.", token: @other_user.api_token
    assert_response :created

    get response.location
    assert_equal ["user2", "Oil it."], response.parsed_body["post"].values_at("author", "body")
  end

  test "a reply needs a valid token and some text" do
    assert_no_difference "Post.count" do
      reply "Oil it.", token: "wrong"
      assert_response :unauthorized
      reply "", token: @user.api_token
      assert_response 422
    end
    assert_equal ["Body can't be blank"], response.parsed_body["errors"]
  end

  private

  def reply(body, token:)
    post api_topic_posts_path(@topic), params: {post: {body:}}, headers: {"X-Api-Token" => token}, as: :json
  end
end
