module Api
  class BaseController < ActionController::API
    rescue_from ActiveRecord::RecordNotFound do
      render json: {errors: ["Not found"]}, status: :not_found
    end

    private

    def require_token
      token = request.headers["X-Api-Token"]
      @user = User.find_by(api_token: token) if token.present?
      render json: {errors: ["X-Api-Token is missing or wrong"]}, status: :unauthorized unless @user
    end

    def topic_json(topic)
      topic.slice(:id, :title, :posts_count, :last_posted_at).merge(category: topic.category.name, author: topic.user.login)
    end

    def post_json(post)
      post.slice(:id, :topic_id, :body, :created_at).merge(author: post.user.login)
    end

    def page_json(page)
      {number: page.number, last: page.last_number, total: page.total}
    end
  end
end
