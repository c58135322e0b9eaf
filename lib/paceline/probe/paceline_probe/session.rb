# frozen_string_literal: true

module PacelineProbe
  # Signs a user in without a password. It runs the app's own cookie and session
  # middleware, so the cookies are right for whatever secret and store it has.
  module Session
    class << self
      # The Set-Cookie lines for the user that the code finds.
      #
      #: (String, String) -> Array[String]
      def cookies(code, host)
        app = RailsApp.application or raise Refused, "this is no Rails app"
        app.executor.wrap do
          user = TOPLEVEL_BINDING.dup.eval(code, "sign_in") or raise Refused, "it found no user"
          env = Rack::MockRequest.env_for("https://#{host}/", "REMOTE_ADDR" => "127.0.0.1")
          env = env.merge(app.env_config)
          _, headers, = stack(app, user).call(env)
          values = Array(headers["set-cookie"] || headers["Set-Cookie"]) #: Array[String]
          values.flat_map { |lines| lines.split("\n") }
        end
      end

      private

      #: (untyped, untyped) -> untyped
      def stack(app, user)
        inner = lambda do |env|
          sign_in(ActionDispatch::Request.new(env), user)
          [200, {}, []] #: [Integer, Hash[String, String], Array[String]]
        end
        store = app.config.session_store
        with_session = store ? store.new(inner, app.config.session_options.dup) : inner
        ActionDispatch::Cookies.new(with_session)
      end

      #: (untyped, untyped) -> void
      def sign_in(request, user)
        if user.class.respond_to?(:serialize_into_session)
          scope = Devise::Mapping.find_scope!(user)
          request.session["warden.user.#{scope}.key"] = user.class.serialize_into_session(user)
        elsif user.respond_to?(:sessions)
          defaults = {"user_agent" => "Paceline", "ip_address" => "127.0.0.1"}
          known = defaults.slice(*user.sessions.klass.column_names)
          request.cookie_jar.signed[:session_id] = user.sessions.create!(known).id
        else
          raise Refused, "#{user.class} is a model of neither Devise " \
            "nor Rails' authentication generator"
        end
      end
    end
  end
end
