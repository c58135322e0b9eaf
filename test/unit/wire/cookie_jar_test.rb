# frozen_string_literal: true

require "test_helper"
require "minitest/mock"

class CookieJarTest < Minitest::Test
  def jar(*lines, from: "/", place: 1, **options)
    target = Paceline::Wire::Target.new(place, host: "www.app.test", **options)
    Paceline::Wire::CookieJar.new(target).tap { |made| made.store(from, lines) }
  end

  def test_values_go_back_as_they_came
    assert_equal 'a="x y"; b=1=2; c=; d=é'.b, jar('a="x y"', " b = 1=2 ; HttpOnly", "c=", "d=é", "nameless", "=v").header("/")
  end

  def test_a_cookie_that_is_set_again_keeps_its_place
    cookies = jar("a=1; path=/", "b=2; path=/")
    cookies.header("/")
    cookies.store("/", ["a=3; path=/"])

    assert_equal "a=3; b=2", cookies.header("/")
  end

  def test_paths
    cookies = jar("a=root; Path=/", "a=admin; Path=/admin", "b=default", from: "/docs/page?x=/y")
    cookies.store("/other/page", ["c=default"])

    assert_equal ["a=root", "a=admin; a=root", "a=admin; a=root", "b=default; a=root", "c=default; a=root"],
      %w[/administrator /admin?x /admin/users /docs/1 /other].map { |path| cookies.header(path) }
  end

  def test_expiry
    cookies = jar("a=1; Max-Age=60; Expires=Thu, 01 Jan 1970 00:00:00 GMT", "b=2", "c=3", "d=4; expires=Fri, 01 Jan 2100 00:00:00 GMT")
    cookies.store("/", ["b=; Max-Age=0", "c=; expires=Thu, 01 Jan 1970 00:00:00 GMT"])

    assert_equal "a=1; d=4", cookies.header("/")
    Time.stub(:now, Time.now + 61) { assert_equal "d=4", cookies.header("/") }
  end

  def test_domains
    assert_equal "a=1", jar("a=1; Domain=.app.test", "b=2; Domain=other.test").header("/")
  end

  def test_only_a_cookie_with_a_domain_reaches_other_hosts
    cookies = jar("own=www", "all=1; Domain=app.test")
    cookies.store("/", ["own=acme", "foreign=1; Domain=www.app.test"], "acme.app.test:3000")

    assert_equal ["own=www; all=1", "all=1; own=acme", "all=1", "all=1", nil],
      [nil, "acme.app.test", "app.test", "deep.www.app.test", "myapp.test"].map { |host| cookies.header("/", host) }
  end

  def test_a_secure_cookie_does_not_cross_a_network_in_the_clear
    far = Addrinfo.tcp("192.0.2.1", 80)

    assert_equal ["b=2", "a=1; b=2"], [far, 1].map { |place| jar("a=1; Secure", "b=2", place: place, headers: {}).header("/") }
  end

  def test_the_jar_is_bounded
    assert_equal 180, jar(*Array.new(500) { |index| "c#{index}=1" }).values.size
  end
end
