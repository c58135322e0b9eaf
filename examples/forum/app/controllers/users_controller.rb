class UsersController < ApplicationController
  allow_guests

  def show
    @user = User.find_by!(login: params[:login])
    @page = Page.new(@user.posts.newest.preload(:topic, :user), params[:page])
  end
end
