# frozen_string_literal: true

module Paceline
  module Profile
    # Says which methods, and which part of the work, the time at each node counts for.
    class Attribution
      PARTS = {
        "sql" => "SQL", "views" => "views", "ruby" => "other Ruby", "gc" => "garbage collection",
        "waiting" => "waiting for the GVL or a connection", "io" => "other I/O and sleep"
      }.freeze #: Hash[String, String]

      DRIVERS = %w[sqlite3 pg mysql2 trilogy extralite].freeze #: Array[String]
      DRIVER = /\A(SQLite3|PG|Mysql2|Trilogy|Extralite)\b/
      POOL = %r{/connection_pool/queue\.rb\z|\Aconnection_pool/.*timed_stack\.rb\z}
      VIEW = %r{\Aactionview/.*/(renderer/|template\.rb)|\.(erb|haml|slim|jbuilder|builder)\z}

      # StackProf and ruby-prof do not report whether a thread is idle. In these methods, it is.
      BLOCKING = /
        \A(?:Kernel[\#.](?:sleep|select|system|`) | Process\.wait\w* |
        Thread\#(?:join|value) | Addrinfo\.\w+ |
        (?:Thread::)?(?:Mutex\#(?:sleep|lock)|\w*Queue\#pop|ConditionVariable\#wait) |
        (?:IO|File|\w*Socket|OpenSSL::SSL::SSLSocket)[\#.]_*
          (?:select|wait|read|write|sys|gets|f\w*sync|flock|connect|recv|send|initialize))
      /x

      # For each node, the nearest node at or above it that is in the app's own code.
      attr_reader :app #: Array[Integer?]

      # For each node, the nearest node at or above it that is not written in C.
      attr_reader :code #: Array[Integer?]

      # @rbs @model: Model
      # @rbs @parts: Array[String]

      #: (Model) -> void
      def initialize(model)
        @model = model
        @app = []
        @code = []
        @parts = []
        parts = model.frames.map { |frame| part_of(frame) }
        model.parents.each_with_index do |parent, node|
          add(node, parent, parts[model.funcs.fetch(node)])
        end
      end

      #: (Integer) -> Frame
      def frame(node) = @model.frames.fetch(@model.funcs.fetch(node))

      # The nearest method of the app, and also a library's method if that is nearer.
      #
      #: (Integer) -> Array[Frame]
      def owners(node) = [app[node], code[node]].compact.uniq.map { |owner| frame(owner) }

      # The key in PARTS for a sample.
      #
      #: (Sample) -> String
      def part(sample)
        node = sample.node
        state = sample.state
        return "gc" if state == "gc"
        return "waiting" if state == "stalled"

        part = @parts.fetch(node)
        return part if %w[sql waiting].include?(part)

        blocked = frame(node).origin.nil? && frame(node).name.match?(BLOCKING)
        (state == "idle" || blocked) ? "io" : part
      end

      private

      #: (Integer, Integer, String?) -> void
      def add(node, parent, part)
        inside = parent != Model::ROOT
        app << (frame(node).app? ? node : (app[parent] if inside))
        code << (frame(node).origin ? node : (code[parent] if inside))
        @parts << (part || (inside ? @parts.fetch(parent) : "ruby"))
      end

      #: (Frame) -> String?
      def part_of(frame)
        return "sql" if DRIVERS.include?(frame.origin.to_s) || frame.name.match?(DRIVER)
        return "waiting" if frame.file&.match?(POOL)

        "views" if frame.file&.match?(VIEW)
      end
    end
  end
end
