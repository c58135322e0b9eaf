# frozen_string_literal: true

require "test_helper"
require "ripper"

class LayersTest < Minitest::Test
  ROOT = File.expand_path("../..", __dir__)
  LIB = File.join(ROOT, "lib/paceline")

  # In the order of the manual's table.
  LAYERS = File.read("#{ROOT}/docs/internals.md").scan(/^\| `(\w+)\/` \|/).flatten

  def test_the_manual_lists_every_layer
    assert_equal Dir.glob("*/", base: LIB).map(&:chop).sort, LAYERS.sort
  end

  def test_a_layer_uses_only_those_above_it
    upward = (LAYERS - ["probe"]).flat_map do |layer|
      forbidden = LAYERS.drop(LAYERS.index(layer) + 1).flat_map { |later| constants_of(later) }
      Dir.glob("#{LIB}/#{layer}/**/*.rb").flat_map do |file|
        used = constants_in(file) - neighbours(file)
        (used & forbidden).map { |constant| "#{file} uses #{constant}" }
      end
    end

    assert_empty upward
  end

  private

  # What a layer defines directly under Paceline.
  def constants_of(layer) = (layer == "cli") ? ["CLI"] : constants_at("#{LIB}/#{layer}")

  def constants_at(folder)
    Dir.children(folder).map { |name| File.basename(name, ".rb").split("_").map(&:capitalize).join }
  end

  # The constants beside a file, which hide those of the same name under Paceline.
  def neighbours(file) = constants_at(File.dirname(file))

  # The first part of each constant in the code, such as `Run` in `Run::Folder`.
  def constants_in(file)
    tokens = Ripper.lex(File.read(file, encoding: "UTF-8"))
    code = tokens.map { |_, kind, text| %i[on_comment on_tstring_content].include?(kind) ? " " : text }
    code.join.scan(/(?<![\w:.])(?:Paceline::)?([A-Z]\w*)/).flatten
  end
end
