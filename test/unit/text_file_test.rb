# frozen_string_literal: true

require "test_helper"
require "tempfile"

class TextFileTest < Minitest::Test
  # Short texts are the ones that a statistical detector misreads.
  def test_short_texts_read_alike_in_every_encoding
    ["5 €\n", "time (µs)\n", "José Muñoz\nSøren\n", "Åsa\n", "‘x’ – y\n"].each do |text|
      marked = %w[UTF-8 UTF-16LE UTF-16BE UTF-32LE].map { "\uFEFF#{text}".encode(_1) }

      [text, text.encode("Windows-1252"), *marked].each { assert_equal text, read(_1), _1.encoding }
    end
  end

  def test_utf8_is_never_taken_for_something_else
    %w[Łódź 😀 日本語].each { assert_equal _1, read(_1) }
  end

  def test_line_ends_become_plain
    assert_equal "a\nb\nc\n", read("a\r\nb\rc\n")
  end

  def test_an_empty_file_is_empty_text
    assert_equal ["", ""], [read(""), read("\uFEFF")]
  end

  def test_utf16_may_come_in_pieces_that_split_a_character
    bytes = "\uFEFFa😀b".encode("UTF-16LE").b
    decoder = Paceline::TextDecoder.new

    assert_equal "a😀b".b, decoder.convert(bytes[0, 5]) + decoder.convert(bytes[5..])
  end

  def test_a_csv_row_has_the_number_of_its_line_after_a_cell_of_several_lines
    rows = Paceline::CsvReader.new("a.csv").rows(%(a,"b\nc"\n\n d ,e\n))

    assert_equal [[1, %W[a b\nc]], [4, %w[d e]]], rows
  end

  private

  def read(text)
    Tempfile.create do |file|
      File.binwrite(file, text)
      Paceline::TextFile.read(file.path, limit_mb: 1)
    end
  end
end
