# frozen_string_literal: true

require "json"
require "zlib"

module Paceline
  module Profile
    # A profile for the Firefox Profiler, in version 48 of its processed format. Each
    # endpoint is shown as a process with its threads. The order of samples means nothing.
    class Firefox
      CATEGORIES = {
        "Other" => "grey", "App" => "green", "Gems and Ruby" => "lightblue"
      }.freeze #: Hash[String, String]

      # @rbs @result: Result
      # @rbs @model: Model

      #: (Result) -> void
      def initialize(result)
        @result = result
        @model = result.capture.model
      end

      #: () -> String
      def to_s
        groups = @model.samples.group_by { |sample| [sample.endpoint, sample.thread] }
        threads = groups.values.map.with_index(1) do |samples, id|
          identity(samples.fetch(0), id).merge(tables(Tree.new(@model, samples)))
        end
        none = [] #: Array[String]
        profile = {"meta" => meta(threads.size), "libs" => none, "counters" => none}
        Zlib.gzip(JSON.generate(profile.merge("threads" => threads)))
      end

      private

      #: (Integer) -> Run::Record::json
      def meta(threads)
        categories = CATEGORIES.map do |name, color|
          {"name" => name, "color" => color, "subcategories" => ["Other"]}
        end
        {
          "version" => 28, "preprocessedProfileVersion" => 48,
          "product" => "Paceline: #{@result.names.fetch(0)}", "interval" => 1,
          "startTime" => 0, "processType" => 0, "stackwalk" => 1, "symbolicated" => true,
          "markerSchema" => [], "categories" => categories, "sourceCodeIsNotOnSearchfox" => true,
          "initialVisibleThreads" => [*0...threads], "initialSelectedThreads" => [*0...threads]
        }
      end

      #: (Sample, Integer) -> Run::Record::json
      def identity(sample, id)
        endpoint = sample.endpoint
        {
          "name" => sample.thread, "processName" => @result.endpoint(endpoint),
          "processType" => "default", "isMainThread" => false,
          "pid" => (endpoint ? endpoint + 1 : 0).to_s, "tid" => id,
          "processStartupTime" => 0, "processShutdownTime" => nil,
          "registerTime" => 0, "unregisterTime" => nil, "pausedRanges" => [],
          "markers" => table(0, %w[data name startTime endTime phase category]),
          "resourceTable" => table(0, %w[lib name host type]),
          "nativeSymbols" => table(0, %w[libIndex address name functionSize])
        }
      end

      # Each function has one frame, and two strings: its name and its file.
      #
      #: (Tree) -> Run::Record::json
      def tables(tree)
        used = tree.funcs.uniq.each_with_index.to_h
        frames = used.keys.map { |func| tree.frames.fetch(func) }
        categories = frames.map { |frame| category(frame) }
        stacks = tree.funcs.map { |func| used.fetch(func) }
        blank = %w[nativeSymbol innerWindowID implementation line column]
        {
          "stringArray" => frames.flat_map { |frame| [frame.name, frame.file.to_s] },
          "funcTable" => funcs(frames), "samples" => samples(tree),
          "frameTable" => table(frames.size, blank, "address" => -1, "inlineDepth" => 0,
            "subcategory" => 0, "category" => categories, "func" => used.values),
          "stackTable" => table(stacks.size, [], "frame" => stacks,
            "category" => stacks.map { |func| categories[func] }, "subcategory" => 0,
            "prefix" => tree.parents.map { |parent| parent unless parent == Model::ROOT })
        }
      end

      # An index into CATEGORIES.
      #
      #: (Frame) -> Integer
      def category(frame)
        return 0 unless frame.origin

        frame.app? ? 1 : 2
      end

      #: (Array[Frame]) -> Run::Record::json
      def funcs(frames)
        table(frames.size, %w[columnNumber],
          "name" => frames.each_index.map { |index| index * 2 }, "resource" => -1,
          "fileName" => frames.map.with_index { |frame, index| index * 2 + 1 if frame.file },
          "lineNumber" => frames.map(&:line), "isJS" => frames.map(&:app?),
          "relevantForJS" => false)
      end

      #: (Tree) -> Run::Record::json
      def samples(tree)
        nodes = tree.own.each_index.select { |node| tree.own.fetch(node).positive? }
        weights = nodes.map { |node| tree.own.fetch(node).round(4) }
        columns = {"stack" => nodes, "weight" => weights, "time" => [*0...nodes.size]}
        type = @result.options.time? ? "tracing-ms" : "samples"
        table(nodes.size, [], columns).merge("weightType" => type)
      end

      # A column is a list, or one value for all rows. The `blank` columns are all nil.
      #
      #: (Integer, Array[String], ?Run::Record::json) -> Run::Record::json
      def table(length, blank, columns = {})
        all = blank.to_h { |name| [name, nil] }.merge(columns) #: Run::Record::json
        lists = all.transform_values { |value| value.is_a?(Array) ? value : [value] * length }
        lists.merge("length" => length)
      end
    end
  end
end
