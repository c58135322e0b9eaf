# frozen_string_literal: true

require "test_helper"

class InitUserLookupsTest < Minitest::Test
  Init = Paceline::Init

  def test_the_usual_ways_to_find_a_user
    {
      "User.find(session[:user_id])" => {"session" => {"user_id" => "user.id"}},
      "::User.active.find_by_id(session['uid'])" => {"session" => {"uid" => "user.id"}},
      "User.where(live: true, token: session[:u].to_s).first" => {"session" => {"u" => "user.token"}},
      "User.find_by!(key: cookies[:key])" => {"cookies" => {"key" => "user.key"}},
      "User.find_by_id(cookies.encrypted[:me])" => {"encrypted_cookies" => {"me" => "user.id"}},
      "key = cookies.signed[:k]; User.find_by(key:)" => {"signed_cookies" => {"k" => "user.key"}},
      "authenticate_with_http_token { |t| User.find_by(api: t) }" => {"tokens" => {"token" => "user.api"}}
    }.each do |code, keys|
      assert_equal [{"as" => "User.first"}.merge(keys)], proposals(code), code
    end
  end

  def test_other_code_proposes_nothing
    [
      "User.find(params[:id]) if session[:a]", "# User.find(session[:user_id])",
      "User.find(session[:otp_user_id])", "User.find(session[name])", "users.find { session[:a] }",
      "User.find_by(**session[:a])"
    ].each { |code| assert_empty proposals(code), code }
  end

  def test_what_is_stored_beside_the_key_is_proposed_too
    write("app/controllers/logins_controller.rb", <<~RUBY)
      def start(person)
        session[:user_id] = person.id
        session[:tk] = person.generate_token
        session[:at] = Time.now
        session[:expired] = person.expired if person.old?
      end
    RUBY

    assert_equal({"user_id" => "user.id", "tk" => "user.generate_token"},
      proposals("User.find(session[:user_id])").dig(0, "session"))
  end

  def test_code_that_runs_for_every_request_comes_first_and_tokens_last
    write("app/controllers/about_controller.rb", "def a = User.find(session[:viewed])")
    found = proposals("authenticate_with_http_token { |t| User.find(t) } || User.find(session[:me])")

    assert_equal %w[me viewed token], found.map { _1.values.last.keys.first }
  end

  private

  def proposals(code)
    write("app/controllers/application_controller.rb", "def current_user\n#{code}\nend\n")
    account = Init::AppFacts::Account.new({"code" => "User.first", "lookup_code" => "user"})
    Init::UserLookups.new(tmp).to_a.map { |lookup| lookup.sign_in(account) }
  end
end
