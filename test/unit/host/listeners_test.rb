# frozen_string_literal: true

require "test_helper"
require "ipaddr"
require "socket"

class ListenersTest < Minitest::Test
  def test_a_table_gives_the_addresses_that_listen
    rows = [["127.0.0.1", "0A"], ["0.0.0.0", "0A"], ["::", "0A"], ["::ffff:127.0.0.1", "0A"], ["10.0.0.1", "01"]]
    table = rows.each_with_index.map do |(ip, state), inode|
      words = IPAddr.new(ip).hton.unpack("L*").map { |word| format("%08X", word) }.join
      "0: #{words}:0BB8 00000000:0000 #{state} 0:0 00:0 0 0 0 #{inode} 1\n"
    end

    assert_equal({"0" => "127.0.0.1:3000", "1" => "0.0.0.0:3000", "2" => "[::]:3000", "3" => "127.0.0.1:3000"},
      Paceline::Host::Listeners.parse("sl local_address rem_address st\n#{table.join}"))
  end

  def test_a_process_is_seen_listening_until_it_stops
    skip "Only Linux tells" unless File.exist?("/proc/net/tcp")
    address = TCPServer.open("127.0.0.1", 0) do |listener|
      listener.local_address.inspect_sockaddr.tap { assert_includes Paceline::Host::Listeners.of([Process.pid]), _1 }
    end

    refute_includes Paceline::Host::Listeners.of([Process.pid]), address
  end
end
