# frozen_string_literal: true

require "rbconfig"

module PacelineProbe
  # One stretch of profiling. Each profiler has a subclass, and all give the same:
  # stacks that share their beginnings, and what was spent at the end of each.
  # This folder needs nothing else of the probe, so an app's own tests use it too.
  class Sampler
    # By the name of the profiler.
    KINDS = {} #: Hash[String, singleton(Sampler)]
    ROOT = Dir.pwd #: String

    # @rbs @options: Hash[String, untyped]
    # @rbs @lock: Mutex
    # @rbs @requests: Hash[Integer, Array[untyped]]
    # @rbs @frames: Array[Array[untyped]]
    # @rbs @nodes: Array[Integer]
    # @rbs @samples: Array[Array[untyped]]

    # The profiler is no part of the app's bundle. Only its core is loaded, as the
    # rest requires gems that the app may want in other versions.
    #
    #: (Hash[String, untyped]) -> Sampler
    def self.for(options)
      options["paths"].each { |path| $LOAD_PATH << path unless $LOAD_PATH.include?(path) }
      require_relative options["profiler"].tr("-", "_")
      KINDS.fetch(options["profiler"]).new(options)
    end

    #: (Thread) -> String
    def self.title(thread)
      thread.name || ((thread == Thread.main) ? "main" : "unnamed")
    end

    #: (Hash[String, untyped]) -> void
    def initialize(options)
      @options = options
      @lock = Mutex.new
      @requests = {}
      @frames = []
      @nodes = []
      @samples = []
    end

    #: () -> void
    def start
      raise NotImplementedError
    end

    # Runs one request, and adds it to the count and the time of its mark.
    #
    #: (Integer, [Integer, String]) { () -> untyped } -> untyped
    def request(mark, key, &call)
      began = now
      watch(key[0], &call)
    ensure
      spent = now - began.to_f
      @lock.synchronize do
        total = @requests[mark] ||= [key[0], key[1], 0, 0.0]
        total[2] += 1
        total[3] += spent
      end
    end

    # A frame is a name, a path and a line. A node is three numbers: its parent or
    # -1, its frame, and the line that was running. A sample is a node, a thread,
    # a state, the milliseconds or objects spent, and the samples or calls.
    #
    #: () -> Hash[String, untyped]
    def finish
      stop
      profile = {"frames" => @frames, "nodes" => @nodes, "samples" => @samples}
      profile.merge("requests" => @requests).merge(places)
    end

    # In milliseconds.
    #
    #: () -> Float
    def now
      Process.clock_gettime(Process::CLOCK_MONOTONIC) * 1000.0
    end

    private

    # What tells the files of the app, of each gem and of Ruby apart.
    #
    #: () -> Hash[String, untyped]
    def places
      specs = defined?(Gem) ? Gem.loaded_specs.values : [] #: Array[untyped]
      {
        "root" => ROOT, "probe" => File.expand_path("../..", __dir__.to_s),
        "gems" => specs.map { |spec| [spec.full_gem_path.to_s, spec.name] }.to_h,
        "ruby" => RbConfig::CONFIG.values_at(
          "rubylibprefix", "rubyarchdir", "sitedir", "vendordir"
        ).compact
      }
    end

    #: (Integer) { () -> untyped } -> untyped
    def watch(_endpoint)
      yield
    end

    #: () -> void
    def stop
      raise NotImplementedError
    end

    #: () -> String
    def mode
      @options["mode"]
    end

    #: () -> bool
    def requests?
      @options["scope"] == "requests"
    end

    #: (Integer, Integer, Integer) -> Integer
    def add_node(parent, frame, line)
      @nodes.push(parent, frame, line).size / 3 - 1
    end
  end
end
