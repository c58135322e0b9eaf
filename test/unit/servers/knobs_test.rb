# frozen_string_literal: true

require "test_helper"

class ServerKnobsTest < Minitest::Test
  def test_impossible_combinations_have_a_reason
    {
      "server=unicorn threads=2" => "one thread", "server=pitchfork threads=2" => "one thread",
      "server=passenger threads=2" => "one thread", "server=falcon threads=2" => "fibers",
      "server=unicorn workers=0" => "master", "server=falcon workers=0" => "master",
      "server=thin workers=2" => "one process", "server=thin preload=on" => "does not fork",
      "server=pitchfork preload=off" => "always preloads", "server=falcon preload=on" => "config/environment.rb",
      "workers=0 preload=on" => "nothing to preload"
    }.each { |settings, reason| assert_includes conflicts(settings).join, reason, settings }
  end

  def test_one_worker_with_one_thread_suits_every_server
    Paceline::Servers::Server.kinds.each_key { |server| assert_empty conflicts("server=#{server} workers=1 threads=1") }
  end

  def test_a_server_replaces_puma_among_the_gems_and_the_command
    launch = launch(knobs("server=Falcon"), command: "bin/serve")

    assert_equal [%w[falcon rack], nil], [launch.gems.sort, launch.command]
    assert_instance_of Paceline::Servers::Command, Paceline::Servers::Server.for(launch([], command: "bin/serve"))
  end

  def test_the_server_command_needs_a_command
    knob, = knobs("server=command")

    assert_includes knob.objection(launch([knob])), "has no `command:`"
  end

  def test_misspelt_values_get_a_hint
    {"server=unicron" => "unicorn", "proxy=ngnix" => "nginx", "preload=maybe" => "off"}.each do |setting, hint|
      assert_includes assert_raises(Paceline::InputError) { knobs(setting) }.message, hint
    end
    assert_equal %w[on off], knobs("preload=TRUE preload=no").map(&:value)
  end

  def test_a_knob_without_effect_is_noticed
    single = {"server" => "puma", "cluster" => false, "workers" => 1, "preload" => false, "proxy" => "nginx", "sendfile" => "X-Sendfile"}

    knobs("server=thin workers=1 preload=on proxy=apache proxy=nginx").each { |knob| refute_nil knob.mismatch(single), knob.to_s }
    knobs("server=puma workers=0 preload=off").each { |knob| assert_nil knob.mismatch(single), knob.to_s }
  end

  def test_a_broken_passengerfile_is_named
    write("Passengerfile.json", "{max_pool_size: 2")
    server = Paceline::Servers::Server.for(launch(knobs("server=passenger")))

    assert_includes assert_raises(Paceline::InputError) { server.workers }.message, "Passengerfile.json"
    write("Passengerfile.json", "\uFEFF{\"max_pool_size\": 3}\r\n")
    assert_equal 3, server.workers
  end

  private

  def knobs(settings) = settings.split.map { |setting| Paceline::Knobs::Knob.build(*setting.split("=")) }

  def launch(knobs, command: nil)
    Paceline::Sandbox::Launch.new(tmp, {}).tap do |launch|
      launch.command = command
      knobs.each { |knob| knob.apply(launch) }
    end
  end

  def conflicts(settings) = knobs(settings).then { |all| all.filter_map { |knob| knob.conflict(launch(all)) } }
end
