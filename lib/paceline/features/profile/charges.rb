# frozen_string_literal: true

module Paceline
  module Profile
    # Who answers for the time at each node of a model or a tree.
    class Charges
      PARTS = {
        "sql" => "SQL", "views" => "views", "ruby" => "other Ruby", "gc" => "garbage collection",
        "waiting" => "waiting for the GVL or a connection", "io" => "other I/O and sleep"
      }.freeze #: Hash[String, String]

      DRIVERS = %w[sqlite3 pg mysql2 trilogy extralite].freeze #: Array[String]
      DRIVER = /\A(SQLite3|PG|Mysql2|Trilogy|Extralite)\b/
      POOL = %r{/connection_pool/queue\.rb\z|\Aconnection_pool/.*timed_stack\.rb\z}
      VIEW = %r{\Aactionview/.*/(renderer/|template\.rb)|\.(erb|haml|slim|jbuilder|builder)\z}

      # StackProf and ruby-prof do not know whether a thread rests, but a thread in one of these does.
      BLOCKING = /
        \A(?:Kernel[\#.](?:sleep|select|system|`) | Process\.wait\w* | Thread\#(?:join|value) | Addrinfo\.\w+ |
        (?:Thread::)?(?:Mutex\#(?:sleep|lock)|\w*Queue\#pop|ConditionVariable\#wait) |
        (?:IO|File|\w*Socket|OpenSSL::SSL::SSLSocket)[\#.]_*
          (?:select|wait|read|write|sys|gets|f\w*sync|flock|connect|recv|send|initialize))
      /x

      # For each node, the nearest node at or above it that is the app's own, and that is not in C.
      attr_reader :app #: Array[Integer?]
      attr_reader :code #: Array[Integer?]

      # @rbs @stacks: Model | Tree
      # @rbs @parts: Array[String]

      #: (Model | Tree) -> void
      def initialize(stacks)
        @stacks = stacks
        @app = []
        @code = []
        @parts = []
        parts = stacks.frames.map { |frame| part_of(frame) }
        stacks.parents.each_with_index { |parent, node| add(node, parent, parts[stacks.funcs.fetch(node)]) }
      end

      #: (Integer) -> Frame
      def frame(node) = @stacks.frames.fetch(@stacks.funcs.fetch(node))

      # The methods that answer for a node: the app's nearest, and a library's if that is nearer.
      #
      #: (Integer) -> Array[Frame]
      def owners(node) = [app[node], code[node]].compact.uniq.map { |owner| frame(owner) }

      # One of PARTS, for a sample in a state.
      #
      #: (Integer, String) -> String
      def part(node, state)
        return "gc" if state == "gc"
        return "waiting" if state == "stalled"

        part = @parts.fetch(node)
        resting = state == "idle" || (frame(node).origin.nil? && frame(node).name.match?(BLOCKING))
        (resting && !%w[sql waiting].include?(part)) ? "io" : part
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
