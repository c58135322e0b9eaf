# frozen_string_literal: true

module Paceline
  module Init
    module Log
      # Counts a log's requests by route. Its memory is bounded: there are limits on the number of
      # groups, on their samples and on the length of a path.
      class Tally
        GROUPS = 1000
        LONGEST = 2000
        WRITES = %w[POST PUT PATCH DELETE].freeze #: Array[String]
        COMMAND = /(?:action|do|cmd|op)=/
        TRACKING = /\A(?:utm_\w+|fbclid|gclid|msclkid|_|_method|utf8)\z/

        attr_reader :total #: Integer

        # How many requests were left out, for each reason.
        attr_reader :dropped #: Hash[Symbol, Integer]

        # @rbs @router: Router
        # @rbs @groups: Hash[String, Group]
        # @rbs @random: Random
        # @rbs @reasons: Hash[String, Symbol?]
        # @rbs @wanted: Hash[String, bool]

        #: (Router) -> void
        def initialize(router)
          @router = router
          @groups = {}
          @total = 0
          @dropped = Hash.new(0)
          @random = Random.new(1)
          @reasons = {}
          @wanted = {}
        end

        # Returns the request's group, or nil if it is left out.
        # A request with no known status counts as a success.
        #
        #: (String, String, Integer?) -> Group?
        def count(verb, target, status)
          @total += 1
          outcome = (target.bytesize > LONGEST) ? :odd : add(verb, target, status || 200)
          return outcome if outcome.is_a?(Group)

          dropped[outcome] += 1
          nil
        end

        # The busiest first.
        #
        #: () -> Array[Group]
        def groups
          regroup
          @groups.values.sort_by { |group| [-group.count, group.name] }
        end

        private

        # Returns the group that the request was added to, or the reason to leave it out.
        #
        #: (String, String, Integer) -> (Group | Symbol)
        def add(verb, target, status)
          target = Url.origin_form(target)
          target = Url.escape(target) if target.match?(Url::UNSAFE)
          target = Utf8.from(target)
          path, _, query = target.partition("?")
          return :odd if !path.start_with?("/") || target.bytesize > LONGEST
          return :asset if path.match?(Safety::ASSET)
          return :health if path.match?(Safety::HEALTH)
          return :failed if status >= 400 || status < 200
          return WRITES.include?(verb) ? :write : :odd unless verb == "GET"
          return :redirect if status >= 300 && status != 304

          add_page((path.size > 1) ? path.chomp("/") : path, query)
        end

        #: (String, String) -> (Group | Symbol)
        def add_page(path, query)
          spec = @router.spec(path)
          reason = remember(@reasons, spec) { reason_to_drop(spec) }
          return reason if reason
          return :secret if Safety.secret_value?(path)
          return :harmful if spec != path && Safety.harmful?(path)
          return :harmful if query.match?(COMMAND) && Safety.harmful?(query)

          fields = fields(query)
          group = group(spec, fields.map(&:first))
          group.add(@random.rand) do
            "#{path}?#{fields.map { |field| field.join("=") }.join("&")}"
          end
          shrink if @groups.size > GROUPS
          group
        end

        #: (String) -> Symbol?
        def reason_to_drop(spec)
          route = @router.route(spec) || Route.new(spec)
          return :harmful if route.harmful?
          return :account_page if route.account_page?

          :secret if route.secret?
        end

        # The query without its secrets. The order is kept, as Rails groups nested fields by it.
        #
        #: (String) -> Array[[String, String]]
        def fields(query)
          return [] if query.empty?

          query.split("&").filter_map do |field|
            name, _, value = field.partition("=")
            next unless remember(@wanted, name) { wanted?(Url.decode(name).scrub) }

            decoded = value.include?("%") ? Url.decode(value).scrub : value
            [name, value] unless Safety.secret_value?(decoded)
          end #: Array[[String, String]]
        end

        #: (String) -> bool
        def wanted?(name)
          return false if name.empty? || name.match?(TRACKING)

          !Safety.secret_name?(name) && !Safety.secret_value?(name)
        end

        #: [T] (Hash[String, T], String) { () -> T } -> T
        def remember(memo, key)
          memo.fetch(key) do
            memo.clear if memo.size > GROUPS
            memo[key] = yield
          end
        end

        #: (String, Array[String]) -> Group
        def group(spec, names)
          key = names.empty? ? spec : "#{spec}?#{names.join("&")}"
          @groups[key] ||= Group.new(spec, names)
        end

        #: () -> void
        def regroup
          old = @groups.values
          specs = @router.learn(old.map(&:spec).uniq)
          @groups = {}
          old.each { |known| group(specs.fetch(known.spec), known.names).merge(known) }
        end

        # Makes room by merging, and then by forgetting the rarest groups.
        #
        #: () -> void
        def shrink
          regroup
          excess = [@groups.size - GROUPS / 2, 0].max
          @groups.min_by(excess) { |_, known| known.count }.each do |key, known|
            dropped[:rare] += known.count
            @groups.delete(key)
          end
        end
      end
    end
  end
end
