# frozen_string_literal: true

require "json"
require "zlib"

module Paceline
  module Profile
    # A profile for the Firefox Profiler, in version 48 of its processed format. Each
    # endpoint is shown as a process with its threads. The order of samples means nothing.
    class Firefox
      VIEWER = "the Firefox Profiler"
      FILE = "profile.firefox.json.gz"
      CATEGORIES = {"Other" => "grey", "App" => "green", "Gems and Ruby" => "lightblue"}.freeze #: Hash[String, String]

      # @rbs @result: Result
      # @rbs @model: Model

      #: (Result) -> void
      def initialize(result)
        @result = result
        @model = result.capture.model
      end

      #: () -> String
      def to_s
        groups = @model.samples.group_by { |key, _| [key[1], key[2]] }
        threads = groups.map.with_index(1) do |((endpoint, name), samples), id|
          identity(endpoint, name, id).merge(tables(Tree.new(@model, samples.to_h)))
        end
        profile = {"meta" => meta(threads.size), "libs" => [], "counters" => [], "threads" => threads} #: Hash[String, untyped]
        Zlib.gzip(JSON.generate(profile))
      end

      private

      #: (Integer) -> Hash[String, untyped]
      def meta(threads)
        {
          "version" => 28, "preprocessedProfileVersion" => 48, "product" => "Paceline: #{@result.names.fetch(0)}", "interval" => 1,
          "startTime" => 0, "processType" => 0, "stackwalk" => 1, "symbolicated" => true, "markerSchema" => [],
          "categories" => CATEGORIES.map { |name, color| {"name" => name, "color" => color, "subcategories" => ["Other"]} },
          "sourceCodeIsNotOnSearchfox" => true,
          "initialVisibleThreads" => [*0...threads], "initialSelectedThreads" => [*0...threads]
        }
      end

      #: (untyped, untyped, Integer) -> Hash[String, untyped]
      def identity(endpoint, thread, id)
        {
          "name" => thread, "processName" => @result.endpoint(endpoint), "processType" => "default", "isMainThread" => false,
          "pid" => (endpoint ? endpoint + 1 : 0).to_s, "tid" => id, "processStartupTime" => 0, "processShutdownTime" => nil,
          "registerTime" => 0, "unregisterTime" => nil, "pausedRanges" => [],
          "markers" => table(0, %w[data name startTime endTime phase category]),
          "resourceTable" => table(0, %w[lib name host type]), "nativeSymbols" => table(0, %w[libIndex address name functionSize])
        }
      end

      # Each function has one frame, and two strings: its name and its file.
      #
      #: (Tree) -> Hash[String, untyped]
      def tables(tree)
        used = tree.funcs.uniq.each_with_index.to_h
        frames = used.keys.map { |func| tree.frames.fetch(func) }
        kinds = frames.map { |frame| [frame.origin.nil?, frame.app?, true].index(true) }
        stacks = tree.funcs.map { |func| used.fetch(func) }
        {
          "stringArray" => frames.flat_map { |frame| [frame.name, frame.file.to_s] },
          "funcTable" => funcs(frames), "samples" => samples(tree),
          "frameTable" => table(frames.size, %w[nativeSymbol innerWindowID implementation line column],
            "address" => -1, "inlineDepth" => 0, "subcategory" => 0, "category" => kinds, "func" => used.values),
          "stackTable" => table(stacks.size, [], "frame" => stacks, "category" => stacks.map { |func| kinds[func] },
            "subcategory" => 0, "prefix" => tree.parents.map { |parent| parent unless parent == Model::ROOT })
        }
      end

      #: (Array[Frame]) -> Hash[String, untyped]
      def funcs(frames)
        table(frames.size, %w[columnNumber], "name" => frames.each_index.map { |index| index * 2 }, "resource" => -1,
          "fileName" => frames.map.with_index { |frame, index| index * 2 + 1 if frame.file }, "lineNumber" => frames.map(&:line),
          "isJS" => frames.map(&:app?), "relevantForJS" => false)
      end

      #: (Tree) -> Hash[String, untyped]
      def samples(tree)
        nodes = tree.own.each_index.select { |node| tree.own.fetch(node).positive? }
        columns = {"stack" => nodes, "weight" => nodes.map { |node| tree.own.fetch(node).round(4) }, "time" => [*0...nodes.size]}
        table(nodes.size, [], columns).merge("weightType" => (@result.options.unit == "ms") ? "tracing-ms" : "samples")
      end

      # A column is a list, one value for all rows, or among the `blank` ones.
      #
      #: (Integer, Array[String], ?Hash[String, untyped]) -> Hash[String, untyped]
      def table(length, blank, columns = {})
        all = blank.to_h { |name| [name, nil] }.merge(columns) #: Hash[String, untyped]
        all.transform_values { |value| value.is_a?(Array) ? value : [value] * length }.merge("length" => length)
      end
    end
  end
end
