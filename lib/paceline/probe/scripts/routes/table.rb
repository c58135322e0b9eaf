# frozen_string_literal: true

module PacelineProbe
  # Lists the GET routes of an app and of its engines, as plain values.
  class RouteTable
    OPTIONAL = /\([^()]*\)/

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
        next [] unless route.defaults[:controller] && /GET|\A\z/.match(route.verb.to_s)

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
      own = shortest && own?(handler)
      patterns = route.requirements.select { |_, value| value.is_a?(Regexp) }
      {
        "spec" => spec, "controller" => controller, "action" => action, "own" => own,
        "patterns" => patterns.map { |name, value| [name.to_s, value.to_s] }.to_h,
        "staff" => Account::STAFF === "#{spec} #{controller}",
        "passwordless" => action == "new" && Account.controller?(handler),
        "code" => own ? code(handler, action) : "",
        "rows" => own ? @records.rows(spec, controller) : []
      }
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
      return "" unless handler.method_defined?(action)

      path, line = handler.instance_method(action).source_location
      return "" unless path && File.file?(path)

      first, *rest = File.binread(path).lines.drop(line - 1)
      depth = first.to_s[/\A\s*/].to_s.size
      body = rest.take_while { |text| text.strip.empty? || text[/\A\s*/].to_s.size > depth }
      [first, *body].grep_v(/\A\s*#/).join
    end
  end
end
