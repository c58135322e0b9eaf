ENV["RAILS_ENV"] ||= "test"
require_relative "../config/environment"
require "rails/test_help"

class ActionDispatch::IntegrationTest
  setup do
    @user = User.create!(login: "user1", password: "password")
    @other_user = User.create!(login: "user2", password: "password")
    @category = Category.create!(name: "Repairs", description: "Creaks and cures.")
    @topic = Topic.create!(category: @category, user: @user, title: "Noisy chain", body: "It **squeaks** uphill.")
    @post = @topic.posts.first
  end

  private

  def sign_in(user = @user)
    post session_path, params: {login: user.login, password: "password"}
  end
end
