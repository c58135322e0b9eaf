class TopicsController < ApplicationController
  allow_guests only: %i[index show]

  def index
    @page = Page.new(Topic.listed, params[:page])
  end

  def show
    @topic = Topic.find(params[:id])
    @page = Page.new(@topic.posts.preload(:user, :attachments), params[:page], total: @topic.posts_count)
  end

  def new
    @topic = Topic.new
  end

  def create
    @topic = Current.user.topics.new(params.require(:topic).permit(:category_id, :title, :body))

    if @topic.save
      redirect_to @topic, notice: "Topic started.", status: :see_other
    else
      render :new, status: 422
    end
  end
end
