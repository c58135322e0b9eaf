class SearchesController < ApplicationController
  allow_guests

  def show
    @query = params[:q].to_s.delete("\0").squish
    @page = Page.new(Post.containing(:body, @query).newest.preload(:topic, :user), params[:page])
    @topics = @page.first? ? Topic.containing(:title, @query).listed.limit(5).to_a : []
  end
end
