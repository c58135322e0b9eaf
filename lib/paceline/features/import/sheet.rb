# frozen_string_literal: true

module Paceline
  module Import
    # The measurements in some files, by variant, checked and ready to be stored as a run.
    class Sheet
      LIMIT_MB = 20
      LIMIT = 100_000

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

      #: (Plan::Settings) -> Hash[String, untyped]
      def plan(settings)
        {"unit" => "value", "files" => @paths, "settings" => settings.to_h.slice("margin", "confidence").merge("metric" => @metric),
         "variants" => @series.keys.map { |name| Plan::Variant.new(name, []).to_h }, "scenario" => {"endpoints" => ["value"]},
         "metrics" => [@metric]}
      end

      # The rest of run.json.
      #
      #: () -> Hash[String, untyped]
      def to_h = {"paired" => @paired, "notes" => notes, "series" => kept.transform_values { |values| values.map { |value| {@metric => value} } }}

      private

      # A file with one column is a variant, whatever its heading.
      #
      #: () -> Array[Column]
      def read_all
        files = @paths.map { |path| read(path) }
        if files.size > 1 && files.all? { |columns| columns.size == 1 }
          names = @paths.map { |path| File.basename(path, ".*") }.then { |short| (short.uniq == short) ? short : @paths }
          variants = Plan::Variant.numbered(names.map { |name| Plan::Variant.new(name, []) })
          files.each_with_index { |columns, index| columns.fetch(0).name = variants.fetch(index).name }
        end
        files.flatten
      end

      #: (String) -> Array[Column]
      def read(path)
        text = TextFile.read(path, limit_mb: LIMIT_MB)
        columns = text.match?(/\A\s*(\{|\[\s*[{\]\d])/) ? JsonFile.new(path, text).columns : VariantColumns.new(path, text).columns
        Plan::Variant.numbered(columns.map { |column| Plan::Variant.new(column.name, []) })
          .zip(columns).map { |variant, column| Column.new(variant.name, column&.values.to_a, column&.metric) }
      end

      #: (Array[Column], bool) -> String
      def metric(columns, higher_is_better)
        kinds = columns.map(&:metric).uniq
        raise InputError, "Some of these files have units or are rates, and others not. Write them all alike." if kinds.size > 1
        raise InputError, "These are times, so --higher-is-better would turn the verdict round. Leave it out." if higher_is_better && kinds == ["mean_ms"]

        kinds.first || (higher_is_better ? "score" : "value")
      end

      #: () -> void
      def check
        files = Figures.list(@paths)
        raise InputError, "#{files} holds only one variant. Add a second column or a second file." if @series.size < 2
        raise InputError, "#{files} holds #{@series.size} variants, and the limit is #{Plan::Matrix::LIMIT}. Give each a column." if @series.size > Plan::Matrix::LIMIT
        raise InputError, "#{files} holds over #{Figures.whole(LIMIT)} values. Average them in batches first." if @series.values.sum(&:size) > LIMIT

        check_pairs if @paired
        empty, = kept.find { |_, values| values.empty? }
        raise InputError, "`#{empty}` has no values in #{files}. Add some, or remove it." if empty
      end

      #: () -> void
      def check_pairs
        return if @series.values.map(&:size).uniq.size == 1

        raise InputError, "--paired needs as many values of each variant, and there are " \
          "#{@series.map { |name, values| "#{values.size} of #{name}" }.join(", ")}. Add the missing ones, or leave out --paired."
      end

      # A pair with a gap is no pair.
      #
      #: () -> Hash[String, Array[Float]]
      def kept
        whole = @series.values.transpose.map(&:all?) if @paired
        @series.transform_values { |values| values.each_with_index.filter_map { |value, index| value if whole.nil? || whole[index] } }
      end

      #: () -> Array[[String, String]]
      def notes
        gaps = @series.values.sum { |values| (@paired ? values : values.reverse.drop_while(&:nil?)).count(nil) }
        constant = kept.select { |_, values| values.size > 1 && values.uniq.size == 1 }.keys
        {
          "unpaired" => (unless @paired
                           "The variants were not measured by turns, so a change in the machine between them counts as theirs. " \
            "If they were, add --paired."
                         end),
          "files_pooled" => ("The files have the same variants, and count as repeats. No file is compared with another." if @pooled),
          "missing_values" => ("#{Figures.count(gaps, "value")} #{(gaps == 1) ? "is" : "are"} missing, and left out#{" with the rest of the row" if @paired}." if gaps.positive?),
          "single_value" => ("One value for a variant cannot carry an interval. Measure again, and give all the files." if kept.values.any?(&:one?)),
          "constant_values" => ("All values of #{Figures.list(constant)} are equal. If they are rounded, the interval is too narrow." if constant.any?)
        }.compact.to_a
      end
    end
  end
end
