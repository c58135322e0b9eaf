module Api
  class PostsController < BaseController
    before_action :require_token, only: :create

    def show
      render json: {post: post_json(Post.find(params[:id]))}
    end

    def create
      post = Topic.find(params[:topic_id]).reply(user: @user, body: post_params[:body])

      if post.persisted?
        render json: {post: post_json(post)}, status: :created, location: api_post_url(post)
      else
        render json: {errors: post.errors.full_messages}, status: 422
      end
    end

    private

    def post_params = params.permit(post: :body).require(:post)
  end
end
