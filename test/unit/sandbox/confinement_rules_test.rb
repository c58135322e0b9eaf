# frozen_string_literal: true

require "test_helper"

class ConfinementRulesTest < Minitest::Test
  AllowList = Paceline::Sandbox::Warden::AllowList

  def test_an_entry_allows_its_host_and_only_its_port
    allow_list = AllowList.new(["192.0.2.1", "192.0.2.2:443", "[2001:db8::1]:80", "localhost:9200"], originals: [], open: false)
    allowed = [["192.0.2.1", 25], ["192.0.2.2", 443], ["2001:db8::1", 80], ["127.0.0.1", 9200], ["::1", 9200], ["192.0.2.9", 53]]
    refused = [["192.0.2.2", 80], ["192.0.2.3", 443], ["127.0.0.1", 9201], ["127.0.0.2", 9200]]

    assert_equal allowed, (allowed + refused).select { |ip, port| allow_list.allow?(Addrinfo.tcp(ip, port)) }
  end

  def test_a_build_reaches_all_but_data_stores
    allow_list = AllowList.new([], originals: [], open: true)

    assert allow_list.allow?(Addrinfo.tcp("192.0.2.1", 443))
    refute allow_list.allow?(Addrinfo.tcp("192.0.2.1", 5432))
    refute allow_list.allow_socket?(write("postgresql/.s.PGSQL.5432"))
  end

  def test_an_original_is_known_by_any_of_its_names
    socket = write("run/mysqld.sock")
    File.symlink("#{tmp}/run", "#{tmp}/link")
    allow_list = AllowList.new(["localhost"], originals: ["localhost:5433", "#{tmp}/link/mysqld.sock"], open: true)

    %w[127.0.0.1 127.0.0.2 ::1 0.0.0.0].each { |ip| assert allow_list.original?(Addrinfo.tcp(ip, 5433)), ip }
    refute allow_list.original?(Addrinfo.tcp("127.0.0.1", 5434))
    assert allow_list.original_socket?(socket)
  end

  def test_a_refused_path_is_found_in_the_words_of_many_programs
    folder = File.dirname(write("my uploads/old.png"))
    log = <<~TEXT
      /app/config.ru:3:in `write': Permission denied @ rb_sysopen - #{folder}/a.png (Errno::EACCES)
      touch: cannot touch '#{folder}/b.png': Read-only file system
      sh: 1: cannot create #{tmp}/c.png: Permission denied
      Error: EACCES: permission denied, open '#{tmp}/d/e.png'
      Permission denied @ rb_sysopen - #{tmp}/workspace/locked
      Completed 403 Permission denied
    TEXT

    assert_equal ["#{folder}/a.png", "#{folder}/b.png", "#{tmp}/c.png", "#{tmp}/d/e.png"],
      Paceline::Sandbox::RefusedWrites.in(log, inside: "#{tmp}/workspace")
  end
end
