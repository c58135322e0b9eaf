# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # How long each variant took to start, and to get up to speed.
      class Warmup < RoundTopic
        # Only the start of a few logs is read, so the cost does not grow with the run.
        ROUNDS = 8
        SAMPLES = 20_000
        BIN_GROWTH = 1.5

        #: () -> String
        def title = "Start-up and warm-up"

        #: () -> Array[block]
        def blocks = result.climb? ? [] : [*curve, *starts]

        private

        # The primary metric already has a chart under Rounds, unless there is only one round.
        #
        #: () -> Array[Exhibit]
        def starts
          metrics = run.metrics.select { |each| each.name.end_with?("startup_s") }
          metrics -= [metric] unless run.rounds.size == 1
          metrics.flat_map do |each|
            caption = "Each round is a fresh boot."
            by_round(each.label.capitalize, caption, each.title) { |part| part.value(each) }
          end
        end

        #: () -> Array[Exhibit]
        def curve
          rows = drawn.flat_map { |variant| points(variant) }
          return [] if rows.uniq { |row| row.fetch(:number) }.size < 3

          x, y = {number: "#{run.unit}s since the start", time: "time (ms)"}.map do |field, title|
            Chart.logarithmic(field.to_s, title, rows.map { |row| row.fetch(field) })
          end
          timed = length(drawn.fetch(0))
          last = rows.map { |row| row.fetch(:number) }.max
          guide = Chart.rule({x: timed}) if timed.between?(1, last)
          caption = "The mean of the first rounds."
          caption += " Timing began near the dashed line." if guide
          [exhibit("Warm-up", caption, rows, [lines({x: x, y: y}), guide].compact, height: 200)]
        end

        #: (Integer) -> Integer
        def length(variant) = total(variant).warmup&.requests || 0

        # Each time is divided by its endpoint's mean, so a slow endpoint does not look like a
        # cold app.
        #
        #: (Integer) -> Array[spec]
        def points(variant)
          tally = total(variant).tally
          mean = tally.times.mean
          return [] unless mean

          known = early(variant).select { |_, sample| tally.by_endpoint.key?(sample.endpoint) }
          known.group_by { |number, _| Math.log(number, BIN_GROWTH).floor }.values.map do |bin|
            usual = bin.sum(0.0) { |_, sample| tally.by_endpoint.fetch(sample.endpoint).mean.to_f }
            time = bin.sum(0.0) { |_, sample| sample.seconds * 1000 } / [usual, 1e-9].max * mean
            number = bin.sum(&:first).fdiv(bin.size)
            {variant: name(variant), number: number, time: time,
             tip: "#{name(variant)}\n#{Figures.number(time)} ms near number #{number.round}"}
          end
        end

        # The first requests, twice as many as the warm-up had, numbered from one. All logs are
        # cut to one length. Otherwise the curve's end would show a single round.
        #
        #: (Integer) -> Array[[Integer, Load::Sample]]
        def early(variant)
          paths = run.rounds.first(ROUNDS).filter_map { _1.of(name(variant)).first&.requests_path }
          wanted = [length(variant) * 2, SAMPLES / ROUNDS].min
          starts = paths.map do |path|
            samples = Load::RequestLog.to_enum(:each, path).lazy
            samples.reject { |sample| sample.phase == :sign_in }.first(wanted)
          end
          shortest = starts.map(&:size).min.to_i
          starts.flat_map do |samples|
            ordered = samples.sort_by(&:start).first(shortest)
            ordered.each_with_index.map { |sample, index| [index + 1, sample] }
          end
        end
      end
    end
  end
end
