# frozen_string_literal: true

require "test_helper"
require "support/browser"
require "support/stored_runs"

# Opening a report already fails on a console error or a network request.
class ReportTest < Minitest::Test
  include Browser

  NAMES = ["</script><b>", "=1+1", "a|b", "<!--<script>"].freeze

  def stored(variants, endpoints: ["GET /a", "GET /b"], **options, &more)
    StoredRuns.new(Dir.mktmpdir("run", tmp), endpoints: endpoints).write(variants, **options, &more)
  end

  def test_a_comparison_is_drawn_and_can_be_worked_with
    with_report(stored({"old" => 10, "new" => 8})) do |page|
      assert_equal 11, drawn(page).size
      assert_sorts(page)
      assert_match(/\Anew\n-\d+\.\d% \(.* to .*\)\nbetter\z/, tooltip(page, ".summary .mark-symbol path"))
      assert_saves_svg(page)
      assert_themes(page)
    end
  end

  def test_a_newcomer_can_read_a_comparison
    at_each_width(uneven_run) do |page|
      assert_names_the_biggest_change(page)
      assert_equal ["95% interval", "better, worse", "same", "undecided"], texts(page, ".glossary dt")
      refute_match(/(?<!to )[-+][\d.]+%\s+(better|worse)/, page.evaluate("document.body.innerText"))
      assert_one_p95(page)
      assert_says_what_ran(page)
      assert_focus_stays_in_sight(page)
    end
  end

  def test_an_audit_leads_with_its_remedies
    source = [[14, "def everything"], [15, "  Book.all.map(&:year) # <b>#{"long " * 30}"]]
    result = audit { |findings| findings.find { _1["code"] == "unbatched_load" }["source"] = source }

    at_each_width(result) do |page|
      advice = page.at_css(".advice")

      assert_equal ["What to fix", "Use pluck(:year)."], [texts(page, "h2").first, advice.text]
      assert_operator advice.evaluate("this.getBoundingClientRect().bottom"), :<, page.evaluate("innerHeight")
      assert_operator advice.evaluate("parseFloat(getComputedStyle(this).fontSize)"), :>, 15
      assert_equal [source.last.last], texts(page, ".source mark")
      assert_empty page.css("b, p.note")
    end
  end

  def test_an_audit_without_findings_says_what_it_checked
    at_each_width(audit(&:clear)) do |page|
      assert_match(/\AIt ran \d+ checks on \d+ requests/, texts(page, ".answer").first)
      assert_includes table(page, "What was checked"), ["N+1 query", "n_plus_one"]
      assert_includes table(page, "Where it looked").map(&:first), "authors: GET /authors"
    end
  end

  def test_a_matrix_fits_a_phone
    with_report(stored(StoredRuns.matrix), width: 390, scheme: "dark") do |page|
      assert_empty ["Change in mean time", "Throughput against memory"] - drawn(page)
      assert_equal "dark", scheme(page)
      assert_equal 0, page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
      assert_equal 0, page.evaluate("[...document.querySelectorAll('.drawing')].filter((box) => box.scrollWidth > box.clientWidth + 1).length")
    end
  end

  def test_a_phone_cuts_no_name_and_a_chart_never_outgrows_its_box
    names = %w[2 4 8].map { |wait| "env.DATABASE_WAIT=4,env.VIEW_WAIT=#{wait}" }

    with_report(stored(names.to_h { |name| [name, 10] }, rounds: 1), width: 390) do |page|
      assert_empty names.drop(1) - texts(page, ".summary svg text")
      assert_equal 200, page.evaluate(<<~JS)
        ((box) => { box.style.width = "200px"; return box.scrollWidth; })(document.querySelector(".drawing"))
      JS
    end
  end

  def test_names_stay_text_in_a_run_of_one_round
    with_report(stored(NAMES.to_h { |name| [name, 10] }, endpoints: NAMES, rounds: 1)) do |page|
      assert_includes drawn(page), "Change in mean time against </script><b>"
      assert_empty NAMES - texts(page, "svg text")
      assert_empty NAMES - texts(page, "td")
      assert_match(/\A<\/script><b> after 4 requests\n/, tooltip(page, "[id$=memory-and-gc] .mark-symbol.role-mark path:nth-child(1)"))
      assert_empty page.css("b")
    end
  end

  def test_a_climb_has_its_load_curve
    plan = {"capacity" => {"unit" => "users", "slo" => {"p95" => 30.0, "errors" => 0.01}}}
    result = stored({"quick" => 10, "slow" => 40}, rounds: 3, command: "capacity", plan: plan) { |round| {"load" => {"users" => 2**round}} }

    with_report(result) do |page|
      assert_equal ["Throughput as the load rises", "p95 as the load rises"], drawn(page).first(2)
      refute_includes texts(page, "h2"), "Rounds"
    end
  end

  private

  # A copy of a stored audit. The block changes its findings.
  def audit
    FileUtils.cp_r(File.expand_path("../fixtures/runs/format-1/audit", __dir__), tmp)
    path = "#{tmp}/audit/rounds/diagnostic-0001/round.json"
    round = JSON.parse(File.read(path))
    yield round.dig("variants", 0, "findings")
    File.write(path, JSON.generate(round))
    Paceline::Report::Result.of(Paceline::Run::Folder.new("#{tmp}/audit"))
  end

  # The endpoints are, in this order: too noisy to tell, unchanged, a little slower, much faster.
  def uneven_run
    endpoints = %w[/noisy /same /slower /faster].map { |path| "GET #{path}" }
    actions = endpoints.each_with_index.map { |name, index| {"name" => name[5..], "weight" => index + 1, "endpoints" => [index]} }
    plan = {
      "app" => {"setup" => "bin/rails db:seed"}, "settings" => StoredRuns::SETTINGS.merge("budget" => 900.0),
      "scenario" => {"endpoints" => endpoints, "actions" => actions}
    }
    factors = ->(round) { [round.even? ? 0.3 : 1.2, 1, 1.1, 0.2] }
    stored({"old" => 10, "new" => {ms: 10, knobs: {}, factors: factors}}, endpoints: endpoints, plan: plan, rounds: 10)
  end

  # The texts of the cells of the table with this title.
  def table(page, title)
    page.evaluate(<<~JS, title)
      [...[...document.querySelectorAll("caption")].find((caption) => caption.textContent === arguments[0]).parentNode.rows]
        .map((row) => [...row.cells].map((cell) => cell.textContent))
    JS
  end

  def assert_names_the_biggest_change(page)
    _, *rows = table(page, "Endpoints of new")

    assert_equal %w[/faster /slower /same /noisy], rows.map { |row| row.first[4..] }
    assert_equal ["?", "too few rounds", "undecided"], rows.last.last(3)
    assert_match(%r{biggest proven change is on GET /faster: \d+\.\d% faster. But GET /slower is \d+\.\d% slower}, texts(page, ".biggest").first)
  end

  def assert_one_p95(page)
    _, values, change = texts(page, ".tiles > :nth-child(2) p")
    heading, _, row = table(page, "Percentiles")
    value, in_table = row[heading.index("p95")].split

    assert_equal values.split.last, value
    assert_includes change, in_table.slice(/[\d.]+%/)
    assert_equal 2, texts(page, "figure script").grep(/new\\n95% within #{value} ms/).size
  end

  def assert_says_what_ran(page)
    facts = texts(page, ".columns dt").zip(texts(page, ".columns dd")).to_h

    assert_equal ["900 s", "bin/rails db:seed"], facts.values_at("budget", "setup")
    assert_includes table(page, "Scenario"), ["faster", "4", "40%", "GET /faster"]
  end

  # Tabs back to a button that is hidden behind the sticky bar.
  def assert_focus_stays_in_sight(page)
    page.execute(<<~JS)
      const [hidden, after] = document.querySelectorAll("[id$=figures] th button");
      after.focus();
      scrollBy(0, hidden.getBoundingClientRect().top - 5);
    JS
    page.keyboard.type([:Shift, :Tab])

    assert_equal "metric", page.evaluate("document.activeElement.textContent")
    assert_operator page.evaluate("document.activeElement.getBoundingClientRect().top"), :>=,
      page.evaluate("document.querySelector('nav').getBoundingClientRect().bottom")
  end

  def scheme(page) = page.evaluate("getComputedStyle(document.documentElement).colorScheme")

  # The titles of the figures, all of which must have marks, and none at an impossible place.
  def drawn(page)
    assert_empty texts(page, "figure:not(:has(.role-mark > *)) h3")
    assert_empty texts(page, "figure:has([d*=NaN], [transform*=NaN]) h3")
    texts(page, "figure h3")
  end

  def tooltip(page, selector)
    page.at_css(selector).scroll_into_view
    page.evaluate_async("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))", PATIENCE)
    page.execute("document.querySelector(arguments[0]).dispatchEvent(new PointerEvent('pointermove', { bubbles: true }))", selector)
    texts(page, ".tooltip").first
  end

  def assert_sorts(page)
    values = -> { texts(page, "h2 + .table td:nth-child(2)").map { |text| text.delete(",").to_f } }
    unsorted = values.call
    orders = Array.new(2) { page.execute("document.querySelector('th:nth-child(2) button').click()").then { values.call } }

    refute_equal unsorted, unsorted.sort
    assert_equal [unsorted.sort, unsorted.sort.reverse], orders
  end

  def assert_saves_svg(page)
    path = File.join(tmp, "change-in-mean-time-against-old.svg")
    page.downloads.set_behavior(save_path: tmp)
    page.execute("document.querySelector('figure .action').click()")
    (PATIENCE * 20).times { File.size?(path) ? break : sleep(0.05) }

    assert_match(%r{\A<svg [^>]*xmlns="http://www.w3.org/2000/svg".*stroke="#00785a".*>new</text>}m, File.read(path))
    refute_includes File.read(path), "var("
  end

  def assert_themes(page)
    assert_equal "light", scheme(page)
    page.execute("document.querySelector('header .action').click()")
    assert_equal "dark", scheme(page)
    page.command("Emulation.setEmulatedMedia", media: "print")
    assert_equal "light", scheme(page)
  end
end
