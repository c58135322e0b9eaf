# frozen_string_literal: true

require "test_helper"
require "socket"
require "unit/helpers/browsing"

class ConnectionTest < Minitest::Test
  include Browsing

  ANSWER = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"

  # Each script is given one connection, in turn.
  def serve(*scripts)
    @server = TCPServer.new("127.0.0.1", 0)
    @user = Paceline::Scenario::User.new(Paceline::Wire::Target.new(@server.local_address.ip_port, host: "app.test"))
    @line = Paceline::Load::Connection.new(user.target)
    @thread = Thread.new { scripts.each { |script| @server.accept.tap(&script).close } }
  end

  def teardown
    @thread.kill.join
    [@line, @server].each(&:close)
  end

  def answering = ->(client) { client.gets("\r\n\r\n") && client.write(ANSWER) }

  def request(step, timeout: 60.0)
    Paceline::Load::Reactor.new(timeout).complete(@line, Paceline::Load::Exchange.new(visit(step))).conclude(:timed)
  end

  def test_a_read_that_loses_the_close_race_is_sent_again_once
    serve(->(client) { answering.call(client) && client.gets("\r\n\r\n") }, answering)

    assert_equal [nil, nil, 1], [request("get: /").failure, request("get: /").failure, @line.retries]
  end

  def test_a_write_is_never_sent_twice
    serve(->(client) { answering.call(client) && client.gets("\r\n\r\n") }, answering)

    assert_equal [nil, :connection, 0], [request("get: /").failure, request("post: /").failure, @line.retries]
  end

  def test_a_write_does_not_go_into_a_connection_that_was_closed
    closed = Queue.new
    serve(->(client) { answering.call(client) && closed << client.close }, answering)
    request("get: /")
    closed.pop

    assert_predicate request("post: /"), :ok?
  end

  # A delayed acknowledgement takes 40 ms or more each time, so the quickest of many tells.
  def test_a_server_that_writes_head_and_body_apart_is_not_kept_waiting
    serve(->(client) { ANSWER.partition("ok").first(2).each { client.write(_1) } while client.gets("\r\n\r\n") })
    20.times { request("get: /") }

    assert 100.times.any? { Array.new(3) { request("get: /").seconds }.max < 0.03 }
  end

  def test_silence_times_out
    serve(:read.to_proc)
    sample = request("get: /", timeout: 0.05)

    assert_equal :timeout, sample.failure
    assert_operator sample.seconds, :>=, 0.05
  end

  def test_a_large_upload_arrives_whole
    write("big.bin", content = Random.new(1).bytes(6 << 20))
    body = nil
    serve(->(client) { (body = client.read(client.gets("\r\n\r\n")[/Length: (\d+)/, 1].to_i)) && client.write(ANSWER) })

    assert_predicate request("post: /, files: { file: big.bin }"), :ok?
    assert body.include?(content)
  end

  def test_an_answer_before_the_end_of_the_request_counts
    write("big.bin", "x" * (20 << 20))
    serve(->(client) { client.write("HTTP/1.1 413 Too Large\r\nContent-Length: 0\r\n\r\n") && sleep })

    assert_equal 413, request("post: /, files: { file: big.bin }").status
  end

  def test_the_generators_own_pause_is_not_in_the_time
    skip "Only Linux tells when bytes came." unless Paceline::Load::ClientSocket::TIMESTAMPS
    answered = Queue.new
    serve(->(client) { loop { answering.call(client) && answered << Paceline::Clock.now } })
    reactor = Paceline::Load::Reactor.new(60.0)
    # The kernel starts stamping a moment after it is first asked to.
    stamped = 50.times.any? do
      reactor.complete(@line, Paceline::Load::Exchange.new(visit("get: /"))) && answered.pop
      reactor.start(@line, exchange = Paceline::Load::Exchange.new(visit("get: /")))
      written = answered.pop
      sleep 0.05
      reactor.wait {}
      exchange.finished < written + 0.025
    end

    assert stamped
  end
end
