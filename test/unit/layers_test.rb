# frozen_string_literal: true

require "test_helper"
require "ripper"

class LayersTest < Minitest::Test
  ROOT = File.expand_path("../..", __dir__)
  LIB = File.join(ROOT, "lib/paceline")

  # In the order of the manual's table.
  FOLDERS = File.read("#{ROOT}/docs/internals.md").scan(/^\| (`\w+\/`.*?) \|/).join.scan(/`(\w+)\/`/).flatten

  def test_the_manual_lists_every_folder
    assert_equal Dir.glob("*/", base: LIB).map(&:chop).sort, FOLDERS.sort
  end

  def test_a_folder_uses_only_those_before_it
    upward = FOLDERS.each_with_index.flat_map do |folder, place|
      later = FOLDERS.drop(place + 1) - Dir.glob("**/*.rb", base: "#{LIB}/#{folder}").map { File.basename(_1, ".rb") }
      Dir.glob("#{LIB}/#{folder}/**/*.rb").flat_map { |file| (namespaces(file) & later).map { "#{file} uses #{_1}/" } }
    end

    assert_empty upward
  end

  private

  # The first parts of the names that its code holds, as `run` in `Run::Folder`.
  def namespaces(file)
    code = Ripper.lex(File.read(file, encoding: "UTF-8")).map { |_, kind, text| %i[on_comment on_tstring_content].include?(kind) ? " " : text }
    code.join.scan(/(?<![\w:])(?:Paceline::)?([A-Z]\w*)::[A-Z]/).flatten.map(&:downcase)
  end
end
