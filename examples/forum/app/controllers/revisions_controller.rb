class RevisionsController < ApplicationController
  allow_guests

  def index
    @post = Post.find(params[:post_id])
    @page = Page.new(@post.revisions.newest, params[:page], total: @post.revisions_count)
  end
end
