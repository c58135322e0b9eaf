# frozen_string_literal: true

require "test_helper"
require "unit/helpers/plans"

class SiteTest < Minitest::Test
  include Plans

  def site(url, **flags) = Paceline::Plan::Site.new(url, flags.transform_keys(&:to_s), Paceline::Secrets.new({}))

  def test_urls_as_people_type_them
    {
      "localhost:3000" => ["http://localhost:3000", nil], "HTTPS://App.Test:443/é?a=b#top" => ["https://app.test", "/é?a=b"],
      "http://[::1]:81?q" => ["http://[::1]:81", "/?q"], "http://ann:p@ss@127.0.0.1/" => ["http://127.0.0.1", nil]
    }.each { |url, expected| assert_equal expected, site(url).then { [_1.to_s, _1.path] } }
  end

  def test_loopback_is_told_from_the_name_alone
    assert %w[localhost app.localhost 127.0.0.2 [::1]].all? { |host| site("http://#{host}").loopback? }
    assert %w[app.invalid localhost.invalid 127.0.0.1.invalid localhost@app.invalid].none? { |host| site("http://#{host}").loopback? }
  end

  def test_bad_urls_and_headers_are_refused
    [nil, "ftp://localhost", "http://", "http://localhost:99999", "http://local host"].each { |url| assert_refused("no HTTP") { site(url) } }
    ["no colon", "a b: c", "A: b\r\nC: d"].each { |line| assert_refused("no header") { site("localhost", header: [line]) } }
  end

  def test_a_redirect_to_another_port_is_not_taken_for_this_server
    target = Paceline::Wire::Target.new(Addrinfo.tcp("127.0.0.1", 81), host: "localhost:81", headers: {})

    assert_equal ["/a", "/b/c", nil], ["http://localhost:81/a", "c", "https://localhost/a"].map { |link| target.path_of(link, "/b/") }
  end
end
