# frozen_string_literal: true

require "test_helper"
require "socket"
require "unit/helpers/browsing"

# Where requests go, and what they say about where they come from.
class ScenarioHostsTest < Minitest::Test
  include Browsing

  def sent(walk, names = "Host|Referer|Origin") = wire(walk).scan(/^(?:#{names}): (.*)\r/).flatten

  def browse(place = 1, **options)
    @user = Paceline::Scenario::User.new(Paceline::Wire::Target.new(place, **options))
  end

  def host_after(location)
    walk = visit("get: /")
    redirect(walk, location)
    sent(walk).first
  end

  def test_a_request_names_the_page_that_it_comes_from
    walk = visit("get: /a?x=1", "get: /b", "post: /c")

    assert_equal %w[app.test], sent(walk)
    answer(walk)
    assert_equal %w[app.test https://app.test/a?x=1], sent(walk)
    answer(walk)
    assert_equal %w[app.test https://app.test/b https://app.test], sent(walk)
    redirect(walk, "/d")
    assert_equal %w[app.test https://app.test/b], sent(walk)
  end

  def test_a_repeated_request_follows_the_page_before_it
    steps = plan("scenario: { actions: { a: [get: /any, get: /b] } }").scenario.actions.first.steps
    referers = %w[/one /two].map do |path|
      walk = Paceline::Scenario::Visit.new("a", steps, user, Paceline::Scenario::Draws.new({}, 0))
      redirect(walk, path)
      answer(walk)
      sent(walk, "Referer")
    end

    assert_equal [%w[https://app.test/one], %w[https://app.test/two]], referers
  end

  def test_no_origin_is_sent_that_the_app_would_refuse
    answer(visit("get: /"))
    assert_empty sent(visit("post: /, headers: { Host: other.test }"), "Origin")

    browse(Addrinfo.tcp("127.0.0.1", 81), host: "localhost:81", headers: {})
    answer(visit("get: /"))
    assert_equal %w[http://localhost:81], sent(visit("post: /"), "Origin")
    answer(visit("get: /"), "strict-transport-security": "max-age=1")
    assert_equal %w[https://localhost:81], sent(visit("post: /"), "Origin")
  end

  def test_redirects_go_among_the_apps_own_hosts
    browse(host: "www.app.test", aliases: %w[links.test], domains: %w[admin.test])

    assert_equal %w[acme.app.test app.test admin.test www.app.test www.app.test],
      %w[acme.app.test app.test ADMIN.test links.test localhost].map { host_after("https://#{_1}/") }
    %w[myapp.test app.test.other.test cdn.links.test app.test@other.test].each do |host|
      assert_fails("not on the app's host") { host_after("https://#{host}/") }
    end
  end

  def test_a_running_server_has_only_the_hosts_that_the_scenario_names
    browse(Addrinfo.tcp("127.0.0.1", 81), host: "app.localhost:81", headers: {})

    assert_fails("not on the app's host") { host_after("http://acme.app.localhost:81/") }
    user.target.hosts.add("acme.app.localhost")
    assert_equal "acme.app.localhost:81", host_after("http://acme.app.localhost:81/")
    assert_fails("not on the app's host") { host_after("http://acme.app.localhost:82/") }
  end

  def test_an_action_stays_on_the_host_of_its_page
    walk = visit("get: /", "get: /out", "get: /next", 'get: /, host: "{{team}}.app.test"', data: "{ team: [b] }")
    answer(walk)
    redirect(walk, "https://a.app.test/in")

    assert_equal %w[a.app.test https://app.test/ same-site], sent(walk, "Host|Referer|Sec-Fetch-Site")
    answer(walk)
    assert_equal %w[a.app.test https://a.app.test/in], sent(walk)
    answer(walk)
    assert_equal %w[b.app.test], sent(walk)
  end

  def test_the_domains_that_a_scenario_names
    steps = ["a.test", "x-{{h}}-y.b.test", "{{h}}"].map { |host| %({ get: /, host: "#{host}" }) }

    assert_equal %w[a.test b.test], plan("scenario: { data: { h: [h] }, actions: { a: [#{steps.join(", ")}] } }").scenario.domains
  end

  def test_a_value_that_is_no_host_fails
    assert_fails("no host name") { visit('get: /, host: "{{h}}"', data: '{ h: ["a\r\nX: y"] }').request }
  end
end
