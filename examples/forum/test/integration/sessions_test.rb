require "test_helper"

class SessionsTest < ActionDispatch::IntegrationTest
  test "signing in leads back to the page that asked for it" do
    get drafts_path
    assert_redirected_to new_session_path

    sign_in
    assert_redirected_to drafts_path
    follow_redirect!
    assert_select "button", "Sign out"
  end

  test "a wrong password is refused" do
    post session_path, params: {login: "user1", password: "wrong"}

    assert_response 422
    assert_select ".alert", "Wrong login or password."
    assert_empty Session.all
  end

  test "signing out ends the session" do
    sign_in
    delete session_path

    assert_empty Session.all
    get drafts_path
    assert_redirected_to new_session_path
  end
end
