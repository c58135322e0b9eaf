module Api
  class TopicsController < BaseController
    def index
      page = Page.new(Topic.listed, params[:page])
      render json: {topics: page.records.map { |topic| topic_json(topic) }, page: page_json(page)}
    end

    def show
      topic = Topic.find(params[:id])
      page = Page.new(topic.posts.preload(:user), params[:page], total: topic.posts_count)
      render json: {topic: topic_json(topic), posts: page.records.map { |post| post_json(post) }, page: page_json(page)}
    end
  end
end
