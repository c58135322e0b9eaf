# frozen_string_literal: true

module PacelineProbe
  # Wraps the app while it is profiled. Each endpoint on each thread passes
  # through a method of its own, so a sample's stack tells which request it is from.
  class Requests
    HEADER = "HTTP_X_PACELINE_ENDPOINT"

    # The number of that method, by endpoint and thread.
    MARKS = {} #: Hash[[Integer, String], Integer]
    LOCK = Mutex.new #: Mutex

    # Holds those methods.
    module Marks
    end

    # Every server builds its app with Rack's builder.
    module Building
      #: () -> Requests
      def to_app
        Requests.new(super) # steep:ignore
      end
    end

    # @rbs @app: untyped

    #: (untyped) -> void
    def initialize(app)
      @app = app
    end

    # The header is taken away, so that neither the app nor a builder inside it sees it.
    #
    #: (untyped) -> untyped
    def call(env)
      endpoint = env.delete(HEADER) or return @app.call(env)
      key = [endpoint.to_i, Sampler.title(Thread.current)] #: [Integer, String]
      mark = MARKS[key] || define(key)
      sampler = Profiler.running or return @app.call(env)
      sampler.request(mark, key) { Marks.__send__(:"paceline_request_#{mark}", @app, env) }
    end

    private

    #: ([Integer, String]) -> Integer
    def define(key)
      LOCK.synchronize do
        MARKS[key] ||= MARKS.size.tap do |mark|
          source = "def self.paceline_request_#{mark}(app, env); app.call(env); end"
          Marks.module_eval(source, __FILE__, __LINE__)
        end
      end
    end

    %w[Rack::Builder Puma::Rack::Builder].each do |name|
      Hooks.on(name) { |builder| Hooks.patch(builder, Building) }
    end
  end
end
