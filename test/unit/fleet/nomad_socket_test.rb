# frozen_string_literal: true

require "test_helper"
require "puma"
require "puma/server"

class NomadSocketTest < Minitest::Test
  def test_the_address_may_be_a_unix_socket
    echo = ->(env) { [200, {}, [env.values_at("REQUEST_URI", "HTTP_X_NOMAD_TOKEN").to_json]] }
    server = Puma::Server.new(echo, nil, log_writer: Puma::LogWriter.strings)
    server.add_unix_listener("#{tmp}/api.sock")
    server.run
    nomad = Paceline::Fleet::Nomad.new("NOMAD_ADDR" => "unix://#{tmp}/api.sock", "NOMAD_TOKEN" => "t")

    assert_equal ["/v1/jobs?prefix=a", "t"], nomad.get("jobs", "prefix" => "a")
  ensure
    server&.stop(true)
  end

  def test_a_missing_socket_is_named
    nomad = Paceline::Fleet::Nomad.new("NOMAD_ADDR" => "unix://#{tmp}/gone.sock")
    error = assert_raises(Paceline::Fleet::Nomad::Unavailable) { nomad.get("jobs") }

    assert_includes error.message, "unix://#{tmp}/gone.sock does not answer"
  end
end
