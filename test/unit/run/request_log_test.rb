# frozen_string_literal: true

require "test_helper"
require "unit/helpers/properties"

class RequestLogTest < Minitest::Test
  include Properties

  Sample = Paceline::Load::Sample

  def round_trip(samples)
    log = Paceline::Load::RequestLog.new(path, 100.0)
    samples.each { |sample| log << sample }
    log.close
    read
  end

  def path = "#{tmp}/1.requests"

  def read = Paceline::Load::RequestLog.to_enum(:each, path).to_a

  def test_every_field_comes_back
    ranges = [0..65_535, 0..3, 0..5, 0..599, 0..(256 << 20), 1..600_000_000]
    forall(*ranges.map { |range|
      G.choose(range)
    }, G.boolean) do |endpoint, phase, failure, status, bytes, micros, redirected|
      sample = Sample.new(endpoint, Sample::PHASES[phase], 100 + micros / 1e3, micros / 1e6)
      {failure: Sample::FAILURES[failure], status: status, bytes: bytes, redirected: redirected, wait: micros / 3e6}
        .each { |name, value| sample.public_send(:"#{name}=", value) }
      found, = round_trip([sample])

      %i[endpoint phase status bytes redirected failure].then do |names|
        assert_equal names.map { |name| sample.public_send(name) }, names.map { |name| found.public_send(name) }
      end
      assert_in_delta micros / 1e3, found.start, 1e-6
      %i[seconds wait].each { |name| assert_in_epsilon sample.public_send(name), found.public_send(name), 1e-6 }
    end
  end

  def test_a_long_log_loses_only_the_record_that_was_cut_off
    round_trip(Array.new(5000) { |index| Sample.new(index, :timed, 100.0, 0.001) })
    File.truncate(path, File.size(path) - 5)

    assert_equal (0...4999).to_a, read.map(&:endpoint)
  end
end
