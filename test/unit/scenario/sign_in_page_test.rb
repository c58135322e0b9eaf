# frozen_string_literal: true

require "test_helper"
require "unit/helpers/browsing"

class SignInPageTest < Minitest::Test
  include Browsing

  FORM = "<form method=post action=/enter><input name=login><input type=password name=password></form>"

  def sign_in(ending = "Welcome")
    walk = visit("get: /gate", "submit: form", signing_in: true)
    answer(walk, FORM)
    answer(walk, ending)
  end

  def test_a_redirect_to_a_usual_sign_in_path_is_a_bounce
    %w[/login /users/sign_in?back=1 /session/new].each do |path|
      walk = visit("get: /issues")
      redirect(walk, path)

      assert_fails("sign-in page") { answer(walk) }
    end
  end

  def test_the_apps_own_sign_in_form_is_a_bounce_with_or_without_a_redirect
    sign_in
    walk = visit("get: /issues")
    redirect(walk, "/gate")

    assert_fails("sign-in page") { answer(walk, FORM) }
    assert_fails("sign-in page") { answer(visit("get: /issues"), FORM) }
  end

  def test_an_expected_redirect_to_the_sign_in_page_is_a_bounce_unless_the_user_signs_out
    sign_in
    expecting = ->(path) { visit("post: #{path}, expect: { status: 302 }").tap { _1.user.signed_in = true } }

    %w[/gate?back=1 http://localhost/login].each { |place| assert_fails("sign-in page") { redirect(expecting.call("/issues"), place) } }
    assert_predicate expecting.call("/issues").tap { redirect(_1, "/issues/7") }, :done?
    assert_predicate expecting.call("/logout").tap { redirect(_1, "/gate") }, :done?
  end

  def test_asking_for_the_sign_in_page_is_no_bounce
    sign_in

    assert_predicate visit("get: /gate").tap { |walk| answer(walk, FORM) }, :done?
  end

  def test_another_password_form_is_no_bounce
    sign_in

    assert_predicate visit("get: /account").tap { |walk| answer(walk, FORM.sub("/enter", "/account")) }, :done?
  end

  def test_a_sign_in_that_shows_its_form_again_has_failed
    assert_fails("check the account") { sign_in(FORM) }
  end

  def test_a_sign_in_box_on_every_page_is_no_bounce_for_a_visitor
    walk = visit("get: /")
    redirect(walk, "/en")
    answer(walk, "<h1>News</h1><form action=/session><input type=password name=p></form>")

    assert_predicate walk, :done?
  end
end
