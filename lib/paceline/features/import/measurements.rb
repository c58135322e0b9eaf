# frozen_string_literal: true

module Paceline
  module Import
    # The measurements in some files, by variant, checked and ready to be stored as a run.
    class Measurements
      LIMIT_MB = 20
      LIMIT = 100_000
      JSON_START = /\A\s*(\{|\[\s*[{\]\d])/

      UNPAIRED = "The variants were not measured by turns, so a change in the machine " \
        "between them counts as theirs. If they were, add --paired."
      POOLED = "The files have the same variants, and count as repeats. " \
        "No file is compared with another."
      SINGLE = "One value for a variant cannot carry an interval. " \
        "Measure again, and give all the files."

      # @rbs @paths: Array[String]
      # @rbs @paired: bool
      # @rbs @pooled: bool
      # @rbs @metric: String
      # @rbs @series: Hash[String, Array[Float?]]

      # Columns of one name in several files are one variant.
      #
      #: (Array[String], paired: bool, higher_is_better: bool) -> void
      def initialize(paths, paired:, higher_is_better:)
        @paths = paths
        @paired = paired
        columns = read_all
        @metric = metric(columns, higher_is_better)
        @pooled = columns.map(&:name).uniq.size < columns.size
        @series = columns.group_by(&:name).transform_values { |same| same.flat_map(&:values) }
        check
      end

      #: (Plan::Settings) -> Run::Record::json
      def plan(settings)
        {
          "unit" => "value", "files" => @paths,
          "settings" => settings.to_h.slice("margin", "confidence").merge("metric" => @metric),
          "variants" => @series.keys.map { |name| Plan::Variant.new(name, []).to_h },
          "scenario" => {"endpoints" => ["value"]}, "metrics" => [@metric]
        }
      end

      # The rest of run.json.
      #
      #: () -> Run::Record::json
      def to_h
        series = kept.transform_values { |values| values.map { |value| {@metric => value} } }
        {"paired" => @paired, "notes" => notes, "series" => series}
      end

      private

      # If each file has one column, the variants are named after the files.
      #
      #: () -> Array[Column]
      def read_all
        files = @paths.map { |path| read(path) }
        return files.flatten unless files.size > 1 && files.all?(&:one?)

        short = @paths.map { |path| File.basename(path, ".*") }
        renamed(files.flatten, (short.uniq == short) ? short : @paths)
      end

      #: (String) -> Array[Column]
      def read(path)
        text = TextFile.read(path, limit_mb: LIMIT_MB)
        file = text.match?(JSON_START) ? JsonFile.new(path, text) : VariantColumns.new(path, text)
        columns = file.columns
        renamed(columns, columns.map(&:name))
      end

      # Names that repeat get a number.
      #
      #: (Array[Column], Array[String]) -> Array[Column]
      def renamed(columns, names)
        variants = Plan::Variant.numbered(names.map { |name| Plan::Variant.new(name, []) })
        columns.each_with_index.map do |column, index|
          Column.new(variants.fetch(index).name, column.values, column.metric)
        end
      end

      #: (Array[Column], bool) -> String
      def metric(columns, higher_is_better)
        kinds = columns.map(&:metric).uniq
        if kinds.size > 1
          raise InputError.new("Some of these files have units or are rates, and others not.",
            code: :bad_file, remedy: "Write them all alike.")
        end
        if higher_is_better && kinds == ["mean_ms"]
          raise InputError.new("These are times, so --higher-is-better would turn the verdict " \
            "round.", code: :bad_usage, remedy: "Leave it out.")
        end

        kinds.first || (higher_is_better ? "score" : "value")
      end

      #: () -> void
      def check
        files = Figures.list(@paths)
        problem = size_problem
        raise InputError.new("#{files} holds #{problem}", code: :bad_file) if problem

        check_pairs if @paired
        empty, = kept.find { |_, values| values.empty? }
        if empty
          raise InputError.new("`#{empty}` has no values in #{files}.", code: :bad_file,
            remedy: "Add some, or remove it.")
        end
      end

      #: () -> String?
      def size_problem
        if @series.size < 2
          "only one variant. Add a second column or a second file."
        elsif @series.size > Plan::Matrix::LIMIT
          "#{@series.size} variants, and the limit is #{Plan::Matrix::LIMIT}. Give each a column."
        elsif @series.values.sum(&:size) > LIMIT
          "over #{Figures.whole(LIMIT)} values. Average them in batches first."
        end
      end

      #: () -> void
      def check_pairs
        return if @series.values.map(&:size).uniq.size == 1

        counts = @series.map { |name, values| "#{values.size} of #{name}" }.join(", ")
        raise InputError.new("--paired needs as many values of each variant, " \
          "and there are #{counts}.", code: :bad_file, flag: "--paired",
          remedy: "Add the missing ones, or leave out --paired.")
      end

      # The values that are present. With pairs, a row that lacks any value is dropped.
      #
      #: () -> Hash[String, Array[Float]]
      def kept
        return @series.transform_values { |values| values.compact } unless @paired

        complete = @series.values.transpose.map(&:all?)
        @series.transform_values do |values|
          values.select.with_index { |_, index| complete[index] }.compact
        end
      end

      #: () -> Array[[String, String]]
      def notes
        {
          "unpaired" => (UNPAIRED unless @paired),
          "files_pooled" => (POOLED if @pooled),
          "missing_values" => missing_note,
          "single_value" => (SINGLE if kept.values.any?(&:one?)),
          "constant_values" => constant_note
        }.compact.to_a
      end

      # Without pairs, a column that is only shorter than the others has no missing values.
      #
      #: () -> String?
      def missing_note
        gaps = @series.values.sum do |values|
          (@paired ? values : values.reverse.drop_while(&:nil?)).count(nil)
        end
        return if gaps.zero?

        "#{Figures.count(gaps, "value")} #{(gaps == 1) ? "is" : "are"} missing, " \
          "and left out#{" with the rest of the row" if @paired}."
      end

      #: () -> String?
      def constant_note
        names = kept.select { |_, values| values.size > 1 && values.uniq.size == 1 }.keys
        return if names.empty?

        "All values of #{Figures.list(names)} are equal. " \
          "If they are rounded, the interval is too narrow."
      end
    end
  end
end
