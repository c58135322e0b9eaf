require "test_helper"

class ReadingTest < ActionDispatch::IntegrationTest
  test "a reply moves its topic to the top of the lists" do
    Topic.create!(category: @category, user: @user, title: "Flat tyre", body: "Again.")
    @topic.reply(user: @other_user, body: "Oil it.")

    [root_path, category_path(@category)].each do |path|
      get path
      assert_equal ["Noisy chain", "Flat tyre"], css_select("a.topic").map(&:text)
    end
  end

  test "Markdown is rendered without raw HTML or unsafe links" do
    @post.revise("**bold** <script>alert(1)</script> [bad](javascript:alert(1)) [good](https://example.com)")
    get topic_path(@topic)

    assert_select ".markdown strong", "bold"
    assert_select ".markdown script", 0
    assert_equal ["https://example.com"], css_select(".markdown a").pluck("href")
  end

  test "a page number out of range gives the nearest page" do
    Page::SIZE.times { @topic.reply(user: @other_user, body: "Same here.") }

    {"1" => Page::SIZE, "2" => 1, "99" => 1, "-1" => Page::SIZE, "x" => Page::SIZE}.each do |page, posts|
      get topic_path(@topic, page:)
      assert_select "article.post", posts
    end
  end

  test "search needs every word, ignores case and takes wildcards literally" do
    {"UPHILL squeaks" => 1, "uphill downhill" => 0, "%" => 0, "\0" => 0, "" => 0}.each do |q, posts|
      get search_path(q:)
      assert_select "article.summary", posts
    end

    get search_path(q: "noisy")
    assert_select "a.topic", "Noisy chain"
  end

  test "an attachment is sent as a download" do
    file = Attachment::ROOT.join("checklist.txt")
    @post.attachments.create!(filename: "checklist.txt", content_type: "text/plain", byte_size: file.size)
    get topic_path(@topic)
    get css_select("a.attachment").first["href"]

    assert_equal file.binread, response.body
    assert_match(/\Aattachment; filename="checklist.txt"/, response.headers["content-disposition"])
  end

  test "only its owner sees an API token" do
    sign_in
    get user_path(@user)
    assert_includes response.body, @user.api_token

    get user_path(@other_user)
    assert_not_includes response.body, @other_user.api_token
  end

  test "more rows take no more queries" do
    paths = [root_path, categories_path, category_path(@category), topic_path(@topic), user_path(@user),
      search_path(q: "i"), api_topics_path, api_topic_path(@topic)]
    before = paths.index_with { |path| count_queries(path) }

    3.times do |number|
      user = User.create!(login: "extra#{number}", password: "password")
      category = Category.create!(name: "Extra #{number}", description: "More.")
      Topic.create!(category:, user:, title: "Rim", body: "It is bent.").reply(user: @user, body: "Fix it.")
      Topic.create!(category: @category, user:, title: "Rim", body: "It is bent.")
      @topic.reply(user:, body: "Oil it.")
    end

    assert_equal before, paths.index_with { |path| count_queries(path) }
  end

  private

  def count_queries(path)
    count = 0
    counter = ->(event) { count += 1 unless event.payload[:name] == "SCHEMA" }
    ActiveSupport::Notifications.subscribed(counter, "sql.active_record") { get path }
    assert_response :success
    count
  end
end
