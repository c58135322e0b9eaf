# frozen_string_literal: true

module PacelineProbe
  # Lists the routes of an app and of its engines, as plain values.
  class RouteTable
    OPTIONAL = /\([^()]*\)/
    STAFF_CALLBACK = /\A(require|ensure|authenticate|authorize|verify|only)\w*_(admin|staff|moder)|
      \A(admin|staff|moderator)s?_(only|required)/x

    # @rbs @records: Records

    #: (Records) -> void
    def initialize(records)
      @records = records
    end

    #: (untyped, String) -> Array[Hash[String, untyped]]
    def read(set, prefix)
      set.routes.flat_map do |route|
        spec = prefix + route.path.spec.to_s.sub("(.:format)", "")
        engine = route.app.respond_to?(:app) && route.app.app
        mounted = engine.respond_to?(:superclass) && engine < ::Rails::Engine
        next read(engine.routes, spec.chomp("/")) if mounted
        next [] unless route.defaults[:controller]

        spellings(spec).each_with_index.map { |plain, index| describe(route, plain, index.zero?) }
      end
    end

    private

    # A path without its optional parts, and then with them.
    #
    #: (String) -> Array[String]
    def spellings(spec)
      return ["/"] if spec.empty?
      return [spec.squeeze("/").sub(%r{(?<=.)/\z}, "")] unless OPTIONAL.match(spec)

      both = [spec.sub(OPTIONAL, ""), spec.sub(OPTIONAL) { |part| part[1..-2].to_s }]
      both.flat_map { |other| spellings(other) }.uniq.first(8)
    end

    #: (untyped, String, bool) -> Hash[String, untyped]
    def describe(route, spec, shortest)
      controller, action = route.defaults.values_at(:controller, :action).map(&:to_s)
      handler = handler(controller)
      verbs = route.verb.to_s.scan(/[A-Z]{3,}/)
      own = shortest && own?(handler)
      readable = verbs.empty? || verbs.include?("GET")
      patterns = route.requirements.select { |_, value| value.is_a?(Regexp) }
      {
        "spec" => spec, "controller" => controller, "action" => action, "own" => own,
        "verbs" => verbs,
        "patterns" => patterns.map { |name, value| [name.to_s, value.to_s] }.to_h,
        "staff" => callbacks(handler, action).grep(Symbol).grep(STAFF_CALLBACK).any?,
        "rate_limited" => rate_limited?(handler, action),
        "passwordless" => action == "new" && Account.controller?(handler),
        "code" => code(handler, action),
        "rows" => (own && readable) ? @records.rows(spec, controller) : []
      }
    end

    # The callbacks that surely run before an action. Rails keeps their conditions private.
    #
    #: (untyped, String) -> Array[untyped]
    def callbacks(handler, action)
      return [] unless handler.respond_to?(:_process_action_callbacks)

      running = handler._process_action_callbacks.select do |callback|
        only, except = %w[@if @unless].map do |name|
          conditions = Array(callback.instance_variable_get(name)) #: Array[untyped]
          conditions.map { |condition| condition.instance_variable_get(:@actions) }
        end
        only.to_a.all? { |actions| actions&.include?(action) } &&
          except.to_a.all? { |actions| actions && !actions.include?(action) }
      end
      running.map(&:filter)
    end

    # Rails' `rate_limit` adds a callback that is a block of its own.
    #
    #: (untyped, String) -> bool
    def rate_limited?(handler, action)
      blocks = callbacks(handler, action).grep(Proc)
      blocks.any? { |block| block.source_location.to_a.first.to_s.end_with?("/rate_limiting.rb") }
    end

    #: (untyped) -> untyped
    def handler(controller)
      ActiveSupport::Inflector.safe_constantize("#{controller.camelize}Controller")
    rescue StandardError, ScriptError
      nil
    end

    # Gems may be installed inside the app's folder, but not in its autoload paths.
    #
    #: (untyped) -> bool
    def own?(handler)
      return false unless handler

      folders = ActiveSupport::Dependencies.autoload_paths.map(&:to_s)
      folders = folders.select { |path| path.start_with?("#{::Rails.root}/") }
      folders = folders.grep_v(%r{/(bundler/)?gems/[^/]+-\h[^/]*/})
      folders.any? { |folder| File.exist?("#{folder}/#{handler.name.underscore}.rb") }
    end

    # The lines of an action's method, which end where the indentation does.
    #
    #: (untyped, String) -> String
    def code(handler, action)
      return "" unless handler&.method_defined?(action)

      path, line = handler.instance_method(action).source_location
      return "" unless path && File.file?(path)

      first, *rest = File.binread(path).lines.drop(line - 1)
      depth = first.to_s[/\A\s*/].to_s.size
      body = rest.take_while { |text| text.strip.empty? || text[/\A\s*/].to_s.size > depth }
      [first, *body].grep_v(/\A\s*#/).join
    end
  end
end
