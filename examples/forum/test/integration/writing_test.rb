require "test_helper"

class WritingTest < ActionDispatch::IntegrationTest
  setup { sign_in }

  test "starting a topic creates its opening post" do
    post topics_path, params: {topic: {category_id: @category.id, title: "Flat tyre", body: "Third *this week*."}}
    follow_redirect!

    assert_select "h1", "Flat tyre"
    assert_select ".markdown em", "this week"
    assert_equal 1, Topic.last.posts_count
    assert_equal 2, @category.reload.topics_count
  end

  test "a reply leads to the page that shows it" do
    (Page::SIZE - 1).times { @topic.reply(user: @other_user, body: "Same here.") }
    post topic_posts_path(@topic), params: {post: {body: "Oil helped."}}

    assert_redirected_to topic_path(@topic, page: 2, anchor: "post_#{Post.last.id}")
    follow_redirect!
    assert_select ".markdown", "Oil helped."
  end

  test "blank text is refused" do
    assert_no_difference %w[Topic.count Post.count Revision.count] do
      post topics_path, params: {topic: {category_id: @category.id, title: "Empty", body: " "}}
      assert_response 422
      post topic_posts_path(@topic), params: {post: {body: " "}}
      assert_response 422
      patch post_path(@post), params: {post: {body: " "}}
      assert_response 422
    end
  end

  test "an edit keeps the earlier text, once" do
    2.times { patch post_path(@post), params: {post: {body: "It is quiet now."}} }
    get post_revisions_path(@post)

    assert_equal ["It is quiet now.", "It squeaks uphill."], css_select(".markdown").map { |node| node.text.strip }
    assert_equal 1, @post.reload.revisions_count
  end

  test "a draft is published once it has text" do
    post drafts_path, params: {draft: {category_id: @category.id, title: "Loose spoke"}}
    draft = @user.drafts.sole
    assert_no_difference("Topic.count") { post draft_publication_path(draft) }

    patch draft_path(draft), params: {draft: {body: "It rattles."}}
    post draft_publication_path(draft)
    follow_redirect!

    assert_select ".markdown", "It rattles."
    assert_empty Draft.all
  end

  test "posts and drafts of others cannot be changed" do
    draft = @user.drafts.create!(category: @category, title: "Private")
    sign_in @other_user

    patch post_path(@post), params: {post: {body: "Mine now."}}
    assert_response :not_found
    delete draft_path(draft)
    assert_response :not_found
  end
end
