# frozen_string_literal: true

require "socket"
require_relative "../support/end_to_end"

class DoctorTest < EndToEnd
  def test_it_names_what_is_installed_and_writes_nothing
    run = paceline("doctor", "--format", "json")
    topics = run.json["findings"].group_by { _1["topic"] }
    assert_equal ["noise", "mitigations", "limits", "old advice", "rubies", "allocators", "servers", "profilers"], topics.keys
    assert_includes topics["rubies"].map { _1["name"] }, RUBY_VERSION
    assert_equal "ok", topics["servers"].find { _1["name"] == "puma" }["status"]
    assert_equal "No app or flag names a database.", topics["limits"].last["reason"]
    assert_equal ["scratch"], Dir.children(tmp).grep_v(/\Aoutput-/)
  end

  # 0.0.0.0 does not count as local, and yet would reach this test's own socket.
  def test_a_database_that_is_not_local_is_not_asked
    TCPServer.open("127.0.0.1", 0) do |door|
      write("app/config/database.yml", "production:\n  url: postgres://app:sesame-4711@0.0.0.0:#{door.local_address.ip_port}/shop\n")
      out = paceline("doctor", "app").out
      assert_match(/unknown +database connections\n +The production database `primary` is not on this machine/, out)
      refute_includes out, "sesame"
      assert_equal :wait_readable, door.accept_nonblock(exception: false)
    end
  end

  def test_a_saved_tree
    write("saved/proc/sys/net/ipv4/tcp_timestamps", "0\n")
    assert_match(/warning +net.ipv4.tcp_timestamps: 0\n +Without .*\n +\$ sudo sysctl -w net.ipv4.tcp_timestamps=1$/,
      paceline("doctor", "--root", "saved").out)
    assert_includes paceline("doctor", "--root", "saved/proc", "app", status: 2).err, "--root"
  end
end
