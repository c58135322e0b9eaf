# frozen_string_literal: true

require "test_helper"
require "support/stored_runs"

class ShortTextTest < Minitest::Test
  Report = Paceline::Report
  RUNS = File.expand_path("../../fixtures/runs/format-1", __dir__)
  LETTERS = [*"a".."z", " ", " ", "/", "=", "語", "é", "\e", "\n", "\u202E"].freeze
  TYPED = {"name" => "compare", "flags" => {}, "dir" => "/"}.freeze

  def stored(variants = {"old" => 10, "new" => 8}, endpoints: ["GET /a", "GET /b"], **options, &more)
    dir = Dir.mktmpdir("run", tmp)
    StoredRuns.new(dir, endpoints: endpoints, requests: [endpoints.size, 20].max).write(variants, **options, &more)
  end

  def fixture(name) = Report::Result.of(Paceline::Run::Folder.new("#{RUNS}/#{name}"))

  def text(result, **screen)
    Dir.chdir(File.dirname(result.run.dir)) do
      Report::Formats::Text.new(result, screen: Report::Screen.new(**screen)).render
    end
  end

  def widest(text) = text.lines(chomp: true).map { |line| Unicode::DisplayWidth.of(line) }.max

  def test_two_variants_fit_20_lines_of_100_columns
    30.times do |seed|
      random = Random.new(seed)
      result = random_comparison(random)
      FileUtils.touch("#{result.run.dir}/report.html")
      shown = text(result)

      assert_operator shown.lines.size, :<=, 20, "seed #{seed}\n#{shown}"
      assert_operator widest(shown), :<=, 100, "seed #{seed}\n#{shown}"
      refute_match(/[\e\u202E]/, shown)
      assert_match(/^Time: booting 9 s\.\nThe run is stored in run/, shown)
      assert_equal result.warnings.any?, shown.match?(/^Warning \(|^\d+ warnings?:/), shown
      assert_includes shown.delete(" \n"), result.sentences.first[-12..].delete(" ")
    end
  end

  def test_the_longest_first_sentence_is_never_cut
    names = Array.new(40) { "GET /#{_1}/#{"x" * 200}" }
    notes = Array.new(20) { ["note_#{_1}", "Something is wrong. " * 20] }
    result = stored(endpoints: names, head: gate(names).merge("notes" => notes))
    later = result.sentences.drop(1)
    result.define_singleton_method(:sentences) { ["#{"It has a caveat, " * 64}and the last one.", *later] }
    shown = text(result)

    assert_match(/last\sone\.\nThe gate passes/, shown)
    assert_operator shown.lines.size, :<=, 20, shown
  end

  def test_it_shows_what_changed_and_counts_the_rest
    assert_equal <<~TEXT, text(fixture("compare"))
      quick is 31% faster than slow (95% interval: 26% to 37%).

                   slow → quick       change      95% interval     -2% 0 +2%
      mean time  14.5 → 10.1 ms  30.6% lower  -37.3% to -26.0%  ●    ┊ │ ┊       better
      The rest: throughput better; allocations and memory the same; 5 metrics and 2 endpoints undecided.

      4 rounds, 238 timed requests, seed 1.
      The run is stored in compare
      Every table: paceline report compare --verbose
    TEXT
  end

  def test_many_endpoints_leave_room_for_a_loss_in_memory
    shown = text(stored(endpoints: Array.new(40) { "GET /page/#{_1}" }, rounds: 8))

    assert_match(/^memory +100 → 112 MB .* worse$/, shown)
    assert_equal 5, shown.scan(%r{^GET /page/\d+ .* better$}).size
    assert_match(/^The rest: .*35 endpoints better/, shown)
  end

  def test_exact_counts_are_shown_before_any_verdict
    shown = text(stored(rounds: 1, head: counts(2, "app/views/_row.erb")))

    assert_includes shown, "Counted in GET /b: queries 8 → 33; see app/views/_row.erb:14 (and 1 more endpoint)."
    assert_match(/^queries +8.00 → 32.5 .* worse$/, text(stored(head: counts(2, "a.rb"))))
  end

  def test_long_names_stay_apart
    names = %w[old new].map { |word| "#{"x" * 60} #{word} #{"y" * 60}" }

    assert_match(/\A…x+ new y+… is 20% faster than …x+ old\sy+…/, text(stored(names.zip([10, 8]).to_h)))
  end

  def test_a_matrix_is_one_row_a_variant
    shown = text(stored(StoredRuns.matrix))

    assert_equal 8, shown.scan(/^jit=.*●.* (better|worse|same)$/).size
    assert_operator shown.lines.size, :<=, 20
    assert_operator widest(shown), :<=, 100
  end

  def test_the_warnings_that_matter_come_first
    notes = [%w[few_requests Few.], *Array.new(30) { ["note_#{_1}", "Something."] }, %w[unpaired Careful.]]
    shown = text(stored(head: {"notes" => notes}))

    assert_equal "Warning (unpaired): Careful.", shown[/^Warning.*/]
    assert_match(/^\d+ more warnings: note_/, shown)
  end

  def test_thin_evidence_names_the_command_and_the_time
    shown = text(stored(rounds: 2, head: {"invocation" => TYPED}))

    assert_match(/needs about 3 more rounds \(30 s\)\.\nTo settle it: paceline resume run\S+ --rounds 5$/, shown)
    refute_includes text(stored(rounds: 2, head: {"invocation" => TYPED.merge("name" => "ci")})), "resume"
    refute_includes text(stored(head: {"invocation" => TYPED})), "resume"
  end

  def test_an_undecided_gate_says_how_many_rounds_settle_it
    assert_match(/run it with --rounds \d+ \(about \d+ s\)/, stored(rounds: 2, head: gate([nil])).warnings.to_h["gate_undecided"])
  end

  def test_an_extracted_number_has_its_unit
    plan = {"settings" => StoredRuns::SETTINGS.merge("metric" => "value"), "metrics" => %w[value]}
    result = stored(rounds: 2, plan: plan) { {"amounts" => {"value" => 24_000.0}, "value_unit" => "ms"} }

    assert_match(/value 1,200 against 1,200 ms so far .* needs about \d+ more rounds \(\d+ s\)/, result.sentences.first)
  end

  def test_no_stored_run_shows_an_interval_that_says_nothing
    Dir.glob("*/", base: RUNS).product([Report::Formats::Text, Report::Formats::Markdown]) do |name, format|
      shown = format.render(fixture(name), verbose: true)

      assert_empty shown.scan(/-([\d.]+)% to \+([\d.]+)%/).select { |ends| ends.sum(&:to_f) > 50 }, name
    end
  end

  def test_other_commands_are_short_too
    %w[audit tune memory startup gate explanation].each do |name|
      shown = text(fixture(name))

      assert_operator shown.lines.size, :<=, 30, shown
      assert_operator widest(shown), :<=, 100, shown
    end
    assert_match(/^2\. n_plus_one at app\S+:4, 6\.43 ms in .*\n +Book#author .* Add preload/, text(fixture("audit")))
  end

  def test_colour_adds_no_meaning
    result = stored
    coloured = text(result, colour: true)

    assert_includes coloured, "\e[32mbetter"
    assert_equal text(result), coloured.gsub(/\e\[[\d;]*m/, "").gsub(/ +$/, "")
  end

  def test_an_error_cannot_drive_the_terminal
    _, err = capture_io { Paceline::CLI::Main.call(["report", "#{tmp}/\e[31mred\e[2J"]) }

    assert_match(%r{no run .*/red \[2J}, err)
    refute_includes err, "\e"
  end

  def test_a_narrow_terminal_gets_narrow_lines
    assert_operator widest(text(stored(endpoints: ["GET /#{"a" * 80}", "GET /b"]), width: 70)), :<=, 70
  end

  def test_a_long_endpoint_is_called_by_a_part_that_is_its_own
    names = ["read the latest topics: GET /", "search: GET /search?q={{a word of the day}}"]
    shown = text(stored(endpoints: names, rounds: 12))

    assert_match(%r{^GET / .*better$}, shown)
    assert_match(/^search .*better$/, shown)
  end

  def test_a_picture_covers_zero_or_the_margin_only_if_the_interval_does
    picture = Paceline::IntervalPicture.new(0.02, 0.5)

    assert_equal "     ┊ │ ┊●━━━━", picture.draw(0.021, 0.03, 0.5)
    assert_equal "     ┊ │━━●━   ", picture.draw(0.001, 0.03, 0.04)
    assert_equal "     ┊━┿●┊     ", picture.draw(-0.02, 0.001, 0.02)
    assert_equal "<━━●━━━┿━━━━━━>", picture.draw(-0.6, -0.05, 0.6)
  end

  private

  def gate(endpoints)
    limits = endpoints.map { |endpoint| {"endpoint" => endpoint, "share" => 0.03} }
    {"gate" => {"strict" => false, "limits" => limits, "unchecked" => []}}
  end

  def counts(size, file, variant = "new")
    endpoints = Array.new(size) do |index|
      change = {"before" => 8, "after" => 32 + index}
      changes = {"amounts" => {"queries" => change}, "queries" => [change.merge("sql" => "SELECT 1", "file" => file, "line" => 14)]}
      {"endpoint" => index, "weight" => 1.0, "baseline" => {"queries" => 8}, "changes" => changes}
    end
    {"counts" => {"variants" => [{"name" => variant, "requests" => 6, "endpoints" => endpoints, "passes" => []}]}}
  end

  def words(random, most) = Array.new(random.rand(1..most)) { LETTERS.sample(random: random) }.join

  def random_comparison(random)
    longest = [5, 40, 300].sample(random: random)
    endpoints = Array.new([1, 3, 40].sample(random: random)) { "GET /#{_1}#{words(random, longest)}" }
    notes = Array.new([0, 1, 4, 40].sample(random: random)) { ["note_#{random.rand(9)}", words(random, 400)] }
    head = {"notes" => notes, "invocation" => TYPED, "time_spent" => {"booting_s" => 9.0}}
    head.merge!(gate(endpoints.first(5))) if random.rand < 0.5
    times = [10, [0.1, 8, 10, 10.2, 5000].sample(random: random)]
    variants = %w[a b].map { |first| first + words(random, longest) }.zip(times).to_h
    head.merge!(counts(endpoints.size, words(random, longest), variants.keys.last)) if random.rand < 0.5
    stored(variants, endpoints: endpoints, rounds: [0, 2, 4, 7, 7].sample(random: random), head: head)
  end
end
