# frozen_string_literal: true

require "test_helper"
require "unit/helpers/properties"
require "zlib"

class ResponseParserTest < Minitest::Test
  include Properties

  Parser = Paceline::Wire::ResponseParser
  OK = "HTTP/1.1 200 OK\r\n"
  PACKED = Zlib.gzip("hello").b

  # Each answer, with its status, its body, and whether its connection can go on.
  ANSWERS = {
    "#{OK}Content-Length: 5\r\n\r\nhello" => [200, "hello", true],
    "#{OK}cOnTeNt-LeNgTh:5, 5\r\nCONNECTION: Close\r\n\r\nhello" => [200, "hello", false],
    "HTTP/1.1 200\nContent-Length:\n 4\n\n\r\n\r\n" => [200, "\r\n\r\n", true],
    "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Hints\r\nContent-Length: 9\r\n\r\n#{OK}Content-Length: 0\r\n\r\n" => [200, "", true],
    "#{OK}Content-Length: 1\r\nTransfer-Encoding: Chunked\r\n\r\n2;a=\"b\"\r\nhe\r\n003 \r\nllo\r\n0\r\nSum: 1\r\n\r\n" => [200, "hello", true],
    "HTTP/1.1 204 No Content\r\n\r\n" => [204, "", true],
    "HTTP/1.1 304 Not Modified\r\nContent-Length: 5\r\n\r\n" => [304, "", true],
    "HTTP/1.0 200 OK\r\nContent-Length: 1\r\n\r\na" => [200, "a", false],
    "HTTP/1.0 200 OK\r\nContent-Length: 1\r\nConnection: keep-alive\r\n\r\na" => [200, "a", true],
    "#{OK}\r\nuntil the end" => [200, "until the end", false],
    "#{OK}Content-Encoding: gzip\r\nContent-Length: #{PACKED.size}\r\n\r\n#{PACKED}" => [200, "hello", true]
  }.transform_keys(&:b)

  # Like a connection, it reads every piece into one buffer.
  def parse(*pieces, parser: Parser.new)
    scratch = "".b
    response = pieces.reject(&:empty?).map { |piece| parser.feed(scratch.replace(piece.b)) }.compact.first || parser.close
    scratch.replace("overwritten")
    [response.status, response.body, parser.reusable?] if response
  end

  def assert_malformed(part, &) = assert_match(part, assert_raises(Parser::Malformed, &).message)

  def test_every_split_of_the_bytes_gives_the_same_response
    ANSWERS.each do |bytes, expected|
      assert_equal expected, parse(*bytes.chars), bytes
      (0..bytes.size).each { |cut| assert_equal expected, parse(bytes[0, cut], bytes[cut..]), "#{bytes} at #{cut}" }
    end
  end

  def test_any_body_survives_any_chunks_and_pieces
    forall(G.array(G.string(min: 1)), G.choose(1..40)) do |chunks, size|
      body = chunks.map { |chunk| "#{chunk.bytesize.to_s(16)}\r\n#{chunk.b}\r\n".b }.join
      bytes = "#{OK}Transfer-Encoding: chunked\r\n\r\n#{body}0\r\n\r\n".b

      assert_equal [200, chunks.map(&:b).join.b, true], parse(*bytes.scan(/.{1,#{size}}/mn))
    end
  end

  def test_damaged_bytes_end_alike_however_they_are_split
    random = Random.new(1)
    outcome = lambda do |pieces|
      parse(*pieces)&.first(2)
    rescue Parser::Malformed, Paceline::Wire::Failure => error
      error.class
    end
    outcomes = Array.new(3000) do
      bytes = ANSWERS.keys.sample(random: random).dup
      random.rand(1..3).times { bytes[random.rand(bytes.size), random.rand(3)] = [random.bytes(1), "\r\n", "\n", "f", ""].sample(random: random) }
      outcome.call([bytes]).tap { |whole| assert_equal [whole], [outcome.call(bytes.chars)], bytes.inspect }
    end

    assert_equal 3, (outcomes & [nil, Parser::Malformed, Paceline::Wire::Failure]).size
  end

  def test_one_parser_reads_any_sequence_of_responses
    parser = Parser.new
    random = Random.new(1)
    300.times do
      bytes, expected = ANSWERS.to_a.sample(random: random)
      2.times do
        cut = [0, 0, random.rand(bytes.size)].sample(random: random)
        parser.reset(false)

        assert_equal expected, parse(bytes[0, cut], bytes[cut..], parser: parser)
      end
    end
  end

  def test_the_answer_to_a_head_has_no_body_and_is_not_taken_for_that_to_a_get
    parser = Parser.new
    parser.reset(true)

    assert_equal [200, "", true], parse("#{OK}Content-Length: 5\r\n\r\n", parser: parser)
    parser.reset(false)

    assert_nil parse("#{OK}Content-Length: 5\r\n\r\n", parser: parser)
  end

  def test_a_folded_line_continues_its_header_and_is_no_header_of_its_own
    parser = Parser.new
    head = "Content-Type:\r\n\tTEXT/HTML\r\nSet-Cookie: a=1;\r\n path=/\r\nSet-Cookie: b=2\r\n" \
      "Note: x\r\n Content-Length: 9\r\nConnection: a,\r\n close\r\nContent-Length: 0\r\n"
    response = parser.feed("#{OK}#{head}\r\n".b)

    assert_equal ["a=1; path=/", "b=2"], response.cookies
    assert_equal [true, false], [response.html?, parser.reusable?]
  end

  def test_a_body_that_is_cut_off_is_no_response_and_stray_bytes_end_the_connection
    assert_nil parse("#{OK}Content-Length: 5\r\n\r\nhel")
    assert_nil parse("#{OK}Transfer-Encoding: chunked\r\n\r\n1\r\na\r\n")
    assert_equal [200, "a", false], parse("#{OK}Content-Length: 1\r\n\r\nab")
  end

  def test_broken_framing_is_named
    assert_malformed("not HTTP") { parse("SSH-2.0") }
    assert_malformed("Puma with several threads") { parse("content-length: 1\r\n\r\na") }
    assert_malformed("not one number") { parse("#{OK}Content-Length: 1\r\nContent-Length: 11\r\n\r\n") }
    assert_malformed("not one number") { parse("#{OK}Content-Length: -1\r\n\r\n") }
    assert_malformed("no size") { parse("#{OK}Transfer-Encoding: chunked\r\n\r\nzz\r\n") }
    assert_malformed("longer than its size") { parse("#{OK}Transfer-Encoding: chunked\r\n\r\n1\r\nab\r\n") }
    assert_malformed("another protocol") { parse("HTTP/1.1 101 Switching\r\n\r\n") }
  end

  def test_nothing_is_endless
    chunked = "#{OK}Transfer-Encoding: chunked\r\n\r\n"
    {OK => "a: b\r\n", "" => "HTTP/1.1 100 Continue\r\n\r\n", "#{chunked}0\r\n" => "a: b\r\n", "#{chunked}1;" => "x" * 9}.each do |start, more|
      assert_malformed("longer than 256 KB") { parse(start, *[more * 5000] * 20) }
    end
    assert_malformed("larger than 1 GB") { parse("#{OK}Content-Length: #{"9" * 30}\r\n\r\n") }
    assert_malformed("larger than 1 GB") { parse("#{chunked}ffffffffff\r\n") }
  end

  def test_only_the_start_of_a_huge_body_is_kept
    parser = Parser.new
    parser.feed("#{OK}\r\n".b)
    piece = ("x" * (1 << 20)).b
    20.times { parser.feed(piece) }
    bomb = Zlib.gzip(piece * 20).b

    assert_equal [20 << 20, 8 << 20], [parser.close.bytes, parser.close.body.size]
    assert_operator parse("#{OK}Content-Encoding: gzip\r\n\r\n", bomb)[1].size, :<, 9 << 20
  end
end
