class CategoriesController < ApplicationController
  allow_guests

  def index
    @categories = Category.alphabetical
  end

  def show
    @category = Category.find(params[:id])
    @page = Page.new(@category.topics.listed, params[:page], total: @category.topics_count)
  end
end
