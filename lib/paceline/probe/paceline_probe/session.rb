# frozen_string_literal: true

module PacelineProbe
  # Signs a user in without a password, by running the Ruby code of `sign_in:`. Cookies go
  # through the app's own middleware, so they are right for whatever secret and store it has.
  class Session
    COOKIE_JARS = {
      "cookies" => :itself, "signed_cookies" => :signed, "encrypted_cookies" => :encrypted
    }.freeze #: Hash[String, Symbol]

    # @rbs @user_code: String?
    # @rbs @code: Hash[String, Hash[String, String]]
    # @rbs @host: String
    # @rbs @app: untyped
    # @rbs @binding: Binding
    # @rbs @user: untyped
    # @rbs @tokens: Hash[String, String]

    # `code` has the Ruby for each name under `session`, `tokens` and the kinds of cookies.
    #
    #: (untyped, untyped, untyped) -> void
    def initialize(user_code, code, host)
      @user_code = user_code
      @code = code
      @host = host
      @app = RailsApp.application
      @binding = TOPLEVEL_BINDING.dup
      @tokens = {}
    end

    # Returns the Set-Cookie lines and the tokens.
    #
    #: () -> Hash[String, untyped]
    def create
      @app ? @app.executor.wrap { run_code } : run_code
    end

    private

    #: () -> Hash[String, untyped]
    def run_code
      user_code = @user_code
      @user = evaluate("as", user_code) if user_code
      raise Refused, "`as` found no user" if user_code && !@user

      @binding.local_variable_set(:user, @user)
      each_value("tokens") { |name, value| @tokens[name] = value.to_s }
      only_tokens = @code.keys == ["tokens"]
      cookies = only_tokens ? [] : cookie_lines #: Array[String]
      {"cookies" => cookies, "tokens" => @tokens}
    end

    #: (String) { (String, untyped) -> void } -> void
    def each_value(key)
      @code[key]&.each do |name, code|
        value = evaluate("#{key}.#{name}", code)
        raise Refused, "`#{key}.#{name}` is nil" if value.nil?

        yield name, value
      end
    end

    #: (String, String) -> untyped
    def evaluate(place, code)
      @binding.eval(code, "sign_in")
    rescue StandardError, ScriptError => error
      message = error.message.lines.first.to_s.strip
      message = message.gsub(Regexp.union(@tokens.values - [""]), "[secret]")
      raise Refused, "`#{place}` raised #{error.class}: #{message}"
    end

    #: () -> Array[String]
    def cookie_lines
      raise Refused, "this is no Rails app, so only `tokens` can be made in it" unless @app

      env = Rack::MockRequest.env_for("https://#{@host}/", "REMOTE_ADDR" => "127.0.0.1")
      _, headers, = middleware.call(env.merge(@app.env_config))
      values = Array(headers["set-cookie"] || headers["Set-Cookie"]) #: Array[String]
      values.flat_map { |lines| lines.split("\n") }
    end

    #: () -> untyped
    def middleware
      inner = lambda do |env|
        sign_in(ActionDispatch::Request.new(env))
        [200, {}, []] #: [Integer, Hash[String, String], Array[String]]
      end
      store = @app.config.session_store
      with_session = store ? store.new(inner, @app.config.session_options.dup) : inner
      ActionDispatch::Cookies.new(with_session)
    end

    #: (untyped) -> void
    def sign_in(request)
      if @user.class.respond_to?(:serialize_into_session)
        sign_in_to_devise(request)
      elsif @code.empty?
        sign_in_to_generator(request)
      end
      each_value("session") { |name, value| request.session[name] = value }
      COOKIE_JARS.each do |key, jar|
        each_value(key) { |name, value| request.cookie_jar.send(jar)[name] = cookie(value) }
      end
    end

    #: (untyped) -> void
    def sign_in_to_devise(request)
      scope = Devise::Mapping.find_scope!(@user)
      request.session["warden.user.#{scope}.key"] = @user.class.serialize_into_session(@user)
    end

    #: (untyped) -> void
    def sign_in_to_generator(request)
      unless @user.respond_to?(:sessions)
        raise Refused, "#{@user.class} is a model of neither Devise nor Rails' authentication " \
          "generator, so add what the app looks for, such as `session: { user_id: user.id }`"
      end

      defaults = {"user_agent" => "Paceline", "ip_address" => "127.0.0.1"}
      known = defaults.slice(*@user.sessions.klass.column_names)
      request.cookie_jar.signed[:session_id] = cookie(@user.sessions.create!(known).id)
    end

    # An app that shares its session among subdomains does the same with its sign-in cookie.
    #
    #: (untyped) -> Hash[Symbol, untyped]
    def cookie(value)
      options = (value.is_a?(Hash) && value.key?(:value)) ? value : {value: value}
      @app.config.session_options.slice(:domain, :tld_length).merge(options)
    end
  end
end
