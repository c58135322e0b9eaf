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

        #: () -> Array[Exhibit]
        def starts
          run.metrics.select { |each| each.name.end_with?("startup_s") && (each != metric || run.rounds.size == 1) }.flat_map do |each|
            by_round(each.label.capitalize, "Each round is a fresh boot.", each.title) { |part| part.value(each) }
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
          guides = timed.between?(1, rows.map { |row| row.fetch(:number) }.max) ? [Chart.rule({x: timed})] : [] #: Array[spec]
          caption = "The mean of the first rounds.#{" Timing began near the dashed line." if guides.any?}"
          [exhibit("Warm-up", caption, rows, [lines({x: x, y: y}), *guides], height: 200)]
        end

        #: (Integer) -> Integer
        def length(variant) = total(variant).warmup&.requests || 0

        # A slow endpoint is no sign of a cold app, so each time is set against its endpoint's mean.
        #
        #: (Integer) -> Array[spec]
        def points(variant)
          tally = total(variant).tally
          mean = tally.times.mean or return []
          bins = early(variant).select { |_, sample| tally.by_endpoint.key?(sample.endpoint) }
            .group_by { |number, _| Math.log(number, BIN_GROWTH).floor }
          bins.values.map do |samples|
            usual = samples.sum(0.0) { |_, sample| tally.by_endpoint.fetch(sample.endpoint).mean.to_f }
            time = samples.sum(0.0) { |_, sample| sample.seconds * 1000 } / [usual, 1e-9].max * mean
            number = samples.sum(&:first).fdiv(samples.size)
            {variant: name(variant), number: number, time: time,
             tip: "#{name(variant)}\n#{Figures.number(time)} ms near number #{number.round}"}
          end
        end

        # The warm-up and as much again, numbered from one. All logs are cut to one length,
        # or the curve's end would show a single round's luck.
        #
        #: (Integer) -> Array[[Integer, Load::Sample]]
        def early(variant)
          logs = run.rounds.first(ROUNDS).flat_map { |round| Logs.of(round).select { |part, _| part.name == name(variant) }.first(1) }
          wanted = [length(variant) * 2, SAMPLES / ROUNDS].min
          starts = logs.map do |_, path|
            Load::RequestLog.to_enum(:each, path).lazy.reject { |sample| sample.phase == :sign_in }.first(wanted)
          end
          shortest = starts.map(&:size).min.to_i
          starts.flat_map do |samples|
            samples.sort_by(&:start).first(shortest).each_with_index.map { |sample, index| [index + 1, sample] }
          end
        end
      end
    end
  end
end
