class PostsController < ApplicationController
  allow_guests only: :show
  before_action :set_own_post, only: %i[edit update]

  def show
    redirect_to path_in_topic(Post.find(params[:id]))
  end

  def create
    @post = Topic.find(params[:topic_id]).reply(user: Current.user, body: post_body)

    if @post.persisted?
      redirect_to path_in_topic(@post), notice: "Reply posted.", status: :see_other
    else
      render :new, status: 422
    end
  end

  def edit
  end

  def update
    if @post.revise(post_body)
      redirect_to path_in_topic(@post), notice: "Post updated.", status: :see_other
    else
      render :edit, status: 422
    end
  end

  private

  def set_own_post
    @post = Current.user.posts.find(params[:id])
  end

  def post_body = params.require(:post).permit(:body)[:body]

  def path_in_topic(post)
    topic_path(post.topic_id, page: Page.number_for(post.position), anchor: helpers.dom_id(post))
  end
end
