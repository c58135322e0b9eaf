# frozen_string_literal: true

module Paceline
  module Init
    module Log
      # Counts a log's requests by route, in bounded memory: so many groups, each with
      # so many samples of so many bytes.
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
        # @rbs @verdicts: Hash[String, Symbol?]
        # @rbs @wanted: Hash[String, bool]

        #: (Router) -> void
        def initialize(router)
          @router = router
          @groups = {}
          @total = 0
          @dropped = Hash.new(0)
          @random = Random.new(1)
          @verdicts = {}
          @wanted = {}
        end

        # A request with no known status counts as a success.
        #
        #: (String, String, Integer?) -> void
        def count(verb, target, status)
          @total += 1
          reason = (target.bytesize > LONGEST) ? :odd : place(verb, target, status || 200)
          dropped[reason] += 1 if reason
        end

        # The busiest first.
        #
        #: () -> Array[Group]
        def groups
          regroup
          @groups.values.sort_by { |group| [-group.count, group.name] }
        end

        private

        # The reason, if the request is left out.
        #
        #: (String, String, Integer) -> Symbol?
        def place(verb, target, status)
          target = Address.origin_form(target)
          target = Address.escape(target) if target.match?(Address::UNSAFE)
          target = Utf8.from(target)
          path, _, query = target.partition("?")
          return :odd if !path.start_with?("/") || target.bytesize > LONGEST
          return :asset if path.match?(Caution::ASSET)
          return :health if path.match?(Caution::HEALTH)
          return :failed if status >= 400 || status < 200
          return WRITES.include?(verb) ? :write : :odd unless verb == "GET"
          return :redirect if status >= 300 && status != 304

          keep((path.size > 1) ? path.chomp("/") : path, query)
        end

        #: (String, String) -> Symbol?
        def keep(path, query)
          spec = @router.spec(path)
          reason = remember(@verdicts, spec) { verdict(spec) }
          return reason if reason
          return :secret if Caution.secret_value?(path)
          return :harmful if spec != path && Caution.harmful?(path)
          return :harmful if query.match?(COMMAND) && Caution.harmful?(query)

          fields = fields(query)
          group(spec, fields.map(&:first)).add(@random.rand) { "#{path}?#{fields.map { |field| field.join("=") }.join("&")}" }
          shrink if @groups.size > GROUPS
          nil
        end

        #: (String) -> Symbol?
        def verdict(spec)
          route = @router.route(spec) || Route.new(spec)
          return :harmful if route.harmful?
          return :entrance if route.entrance?

          :secret if route.secret?
        end

        # The query without its secrets, and in its own order: that says which row a value is in.
        #
        #: (String) -> Array[[String, String]]
        def fields(query)
          return [] if query.empty?

          query.split("&").filter_map do |field|
            name, _, value = field.partition("=")
            next unless remember(@wanted, name) { wanted?(Address.decode(name).scrub) }

            [name, value] unless Caution.secret_value?(value.include?("%") ? Address.decode(value).scrub : value)
          end #: Array[[String, String]]
        end

        #: (String) -> bool
        def wanted?(name) = !(name.empty? || name.match?(TRACKING) || Caution.secret_name?(name) || Caution.secret_value?(name))

        #: [T] (Hash[String, T], String) { () -> T } -> T
        def remember(memo, key)
          memo.fetch(key) do
            memo.clear if memo.size > GROUPS
            memo[key] = yield
          end
        end

        #: (String, Array[String]) -> Group
        def group(spec, names) = (@groups[names.empty? ? spec : "#{spec}?#{names.join("&")}"] ||= Group.new(spec, names))

        #: () -> void
        def regroup
          old = @groups.values
          specs = @router.learn(old.map(&:spec).uniq)
          @groups = {}
          old.each { |known| group(specs.fetch(known.spec), known.names).absorb(known) }
        end

        # Makes room by merging, and then by forgetting the rarest groups.
        #
        #: () -> void
        def shrink
          regroup
          @groups.min_by([@groups.size - GROUPS / 2, 0].max) { |_, known| known.count }.each do |key, known|
            dropped[:rare] += known.count
            @groups.delete(key)
          end
        end
      end
    end
  end
end
