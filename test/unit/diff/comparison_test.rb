# frozen_string_literal: true

require "test_helper"
require "unit/helpers/random_ids"

class DiffComparisonTest < Minitest::Test
  Diff = Paceline::Diff
  Side = Struct.new(:name, :walks, :sent)
  ACTION = Paceline::Scenario::Action.new(name: "list", weight: 1.0, steps: [])
  WRITE = Paceline::Scenario::Action.new(name: "write", weight: 1.0, steps: [], writes: true)
  TAGS = 'SELECT "tags".* FROM "tags" WHERE "id" = ?'

  def test_unchanged_code_takes_two_requests
    found = compare { request(queries: 3) }

    refute_predicate found, :changed?
    assert_equal 2, @steps.size
    assert_equal 3, found.baseline["queries"]
  end

  def test_more_queries_are_named_with_their_line
    found = compare { |head| request(queries: head ? 26 : 1) }

    assert_equal({"queries" => {"before" => 1, "after" => 26}}, found.amounts.transform_values(&:to_h))
    assert_equal [[TAGS, "app/row.erb:14", 25]], found.queries.map { [_1.sql, _1.place, _1.difference] }
    assert_equal 4, @steps.size
  end

  def test_a_proven_query_shows_in_a_total_that_varies
    found = compare { |head, _, index| request(queries: head ? 16 : 1, others: head ? 0 : index % 2 * 40) }

    assert_equal 15, found.amounts.fetch("queries").difference
  end

  def test_what_happens_once_is_no_change
    (0..1).each do |once|
      found = compare { |head, _, index| (head && index == once) ? request(queries: 9, allocations: 90_000) : request }

      refute_predicate found, :changed?
    end
  end

  def test_counts_that_vary_by_themselves_are_rarely_a_change
    random = Random.new(1)
    alarms = 300.times.count { compare { request(queries: random.rand(20)) }.changed? }

    assert_operator alarms, :<=, 6
  end

  def test_a_few_more_allocations_are_noise
    refute_predicate compare { |head| request(allocations: head ? 10_100 : 10_000) }, :changed?
    assert_predicate compare { |head| request(allocations: head ? 10_500 : 10_000) }, :changed?
  end

  def test_queries_behind_a_cache_are_found_in_new_requests
    found = compare do |head, step, index|
      cached = @steps.first(index).any? { _1.draw == step.draw }
      request(queries: (head && !cached) ? 10 + step.draw : 0)
    end

    assert_equal [TAGS], found.queries.map(&:sql)
  end

  def test_queries_that_only_the_warm_up_s_data_needs_are_found
    found = compare { |head, step| request(queries: (head && step.draw.zero?) ? 4 : 0) }

    assert_equal [4], found.queries.map(&:after)
  end

  def test_queries_that_grow_with_the_data_are_found
    assert_predicate compare { |head, _, index| request(queries: head ? 3 + index : 0) }, :changed?
  end

  def test_tokens_times_and_values_that_vary_are_no_change_of_the_response
    random = Random.new(2)
    found = compare { request(body: "<p>#{random.bytes(16).unpack1("H*")} at 12:0#{random.rand(9)}</p><b>#{random.rand(999)}</b>") }

    refute_predicate found, :changed?
  end

  def test_a_changed_word_is_shown_beside_one_that_varies
    found = compare { |head, _, index| request(body: "<p>#{head ? "Bye" : "Hello"}</p><p>#{index} views</p>") }

    assert_equal ["- body p: Hello", "+ body p: Bye"], found.response
  end

  def test_a_failing_page_shows_its_status_and_no_counts
    found = compare { |head| head ? request(status: 500) : request(queries: 5) }

    assert_equal [200, 500, "it broke"], [found.status.before, found.status.after, found.status.reason]
    assert_empty found.amounts
  end

  def test_a_page_that_fails_on_both_sides_is_told
    assert_equal "it broke", compare { request(status: 500) }.failure
  end

  def test_stored_random_ids_are_no_change_of_the_response
    RandomIds::SHAPES.to_a.product([true, false], [[ACTION, WRITE], [WRITE, ACTION]], [*1..5]) do |(name, shape), shown, actions, seed|
      assert_empty stored_records(shape, shown: shown, actions: actions, seed: seed).response, "#{name}, seed #{seed}"
    end
  end

  def test_a_change_in_a_link_with_a_stored_id_is_shown
    RandomIds::BROKEN_LINKS.to_a.product(%w[base36 uuid], [true, false]) do |(name, link), shape, shown|
      # All long ids have one mask.
      next if shape == "uuid" && name == "another record"

      lines = stored_records(RandomIds::SHAPES.fetch(shape), shown: shown, actions: [WRITE, ACTION], &link).response

      refute_empty lines, "#{name}, #{shape}, #{shown}"
      assert_empty lines.grep_v(/a @href|\.\.\./)
    end
  end

  def test_a_changed_word_of_the_same_length_is_no_id
    found = stored_records(RandomIds::SHAPES.fetch("base36"), kind: "hidden")

    assert_equal ["- li @class: active", "+ li @class: hidden"], found.response.grep(/li/).uniq.map { _1.sub("body ", "") }
  end

  def test_other_records_that_no_step_has_stored_are_a_change
    found = compare([ACTION, WRITE]) { |head, step| request(body: "<a href='/s/#{head ? "k3x9a" : "p7m2z"}#{step.draw}'>a</a>") }

    refute_empty found.response
  end

  private

  # One action stores a record, and `shown` says whether it answers with it. The other lists them.
  def stored_records(shape, shown: true, actions: [ACTION, WRITE], seed: 1, kind: "active", &link)
    random = Random.new(seed)
    stored = {true => [], false => []}
    compare(actions) do |head, step|
      rows = stored.fetch(head)
      rows << [shape.call(random), "the_story_number_#{"x" * rows.size}"] if step.action.writes?
      listed = if step.action.writes?
        rows.last(shown ? 1 : 0)
      else
        rows
      end
      items = listed.map do |id, title|
        href = (head && link) ? link.call(id, title, rows) : "/s/#{id}/#{title}"
        "<li id='story_#{id}' data-id='#{id}' class='#{head ? kind : "active"}'><a href='#{href}'>#{title}</a>"
      end
      request(body: items.join)
    end
  end

  # The block gives the request of a side in a step.
  def compare(actions = [ACTION])
    @steps = [0, 1].product(actions).map { |draw, action| Diff::Step.new(action, draw, draw.zero?) }
    sides = [Side.new("base", [], 0), Side.new("head", [], 0)]
    20.times do
      sides.each do |side|
        (side.walks.size...@steps.size).each do |index|
          step = @steps[index]
          side.walks << {[ACTION, WRITE].index(step.action) => yield(side.name == "head", step, index)}
        end
      end
      comparison = Diff::Comparison.new(@steps, *sides)
      wanted = comparison.wanted_steps
      return stored(comparison) if wanted.empty?

      @steps.concat(wanted)
    end
    flunk "The counting does not end."
  end

  def stored(comparison)
    json = JSON.parse(JSON.generate(comparison.to_h(Paceline::Secrets.new({}), [])))
    Paceline::Run::Counts::Variant.new(json).endpoints.first
  end

  def request(queries: 0, others: 0, allocations: 1000, status: 200, body: "ok")
    sample = Paceline::Load::Sample.new(0, :warmup, 0.0, 0.0)
    sample.status = status
    sample.fail(:status, sample.reason = "it broke") if status == 500
    Diff::Request.new.tap do |request|
      request.add_response(sample, body)
      statements = queries.zero? ? [] : [[[TAGS, "app/row.erb", 14], queries]]
      request.add_counts("totals" => {"queries" => queries + others, "allocations" => allocations}, "queries" => statements)
    end
  end
end
