# frozen_string_literal: true

require "test_helper"

class MysqlTlsTest < Minitest::Test
  MODES = {
    {} => "prefer", {"sslverify" => false} => "prefer", {"ssl_mode" => 4} => "prefer",
    {"ssl_mode" => "disabled", "sslverify" => true} => "disable",
    {"ssl_mode" => "SSL_MODE_REQUIRED"} => "require", {"sslca" => "/ca.pem"} => "verify-ca",
    {"ssl_mode" => "required", "sslverify" => true} => "verify-full"
  }.freeze

  def tls(settings) = Paceline::Stores::MysqlTls.new(Paceline::Stores::Config.new("", "", settings))

  def test_the_strictest_setting_decides
    assert_equal MODES, MODES.to_h { |settings, _| [settings, tls(settings).mode] }
  end

  def test_a_client_that_verifies_by_default_does_so_only_if_the_app_would
    modes = %w[disabled preferred required verify_ca verify_identity]
    verifies = modes.map { tls("ssl_mode" => _1).client_options["loose-ssl-verify-server-cert"] }

    assert_equal %w[0 0 0 1 1], verifies
  end
end
