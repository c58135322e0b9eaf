# frozen_string_literal: true

require "support/soaks"

class MemoryTest < EndToEnd
  include Soaks

  def test_a_leak_is_traced_to_its_endpoint_and_line_beside_a_full_cache
    app = rack_app(<<~RUBY, boot: "LEAK = []; CACHE = []")
      LEAK << "x" * 100_000 if request.path == "/leak"
      CACHE.push("y" * 200_000).then { CACHE.shift if CACHE.size > 10 } if request.path == "/cached"
      Array.new(request.path == "/cached" ? 1000 : 0) { Object.new }.size
    RUBY
    run = soak(app, "--path", "/cached", "--path", "/leak", "--out", "run", requests: 400)
    memory, gc = run.json.values_at("memory", "gc")

    assert_equal ["leak", "ruby", "GET /leak"], memory.values_at("diagnosis", "where", "endpoint"), run.to_s
    assert_in_epsilon 50_000, memory["bytes_per_request"], 0.25
    assert_equal [["config.ru", line_of(app, "LEAK <<"), "String"]], memory["lines"].map { |line| line.values_at("file", "line", "class") }
    assert_in_delta memory.dig("breakdown", "total_mb"), memory["breakdown"].values_at(*Paceline::Memory::Breakdown::PARTS.keys).sum, 0.05
    assert_in_delta 1000, gc["endpoints"].map { |endpoint| endpoint["objects"] }.reduce(:-), 50
    assert_equal gc["minor_count"] + gc["major_count"], gc["collections"].size
    assert_includes File.read("#{tmp}/run/report.html"), "Memory over the soak"
  end

  def test_the_gc_knob_keeps_collections_out_of_requests
    app = rack_app("before = GC.count; Array.new(100_000) { Object.new }; note ENV['MODE'], before, GC.count")
    compare(app, *%w[default out_of_band off:2GB].flat_map { |mode| ["--variant", "#{mode[0, 3]}:gc=#{mode},env.MODE=#{mode[0, 3]}"] })
    counts = journal.group_by(&:first).transform_values { |lines| lines.map { |line| line.drop(1) } }

    assert(counts["def"].any? { |before, after| before != after })
    assert(counts["out"].all? { |before, after| before == after })
    assert_operator counts["out"].uniq.size, :>, 1
    assert_equal 1, counts["off"].flatten.uniq.size
  end
end
