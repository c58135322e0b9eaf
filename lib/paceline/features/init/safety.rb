# frozen_string_literal: true

module Paceline
  module Init
    # Recognises the requests and values that a generated scenario must leave out.
    module Safety
      ASSET = %r{
        \A/(?:assets|packs|vite|rails/active_storage|cable|\.well-known)(?:/|\z)|
        \A/(?:robots\.txt|manifest\.json)\z|
        \.(?:css|m?js|map|png|jpe?g|gif|svg|ico|webp|avif|woff2?|ttf|otf|eot|
          mp4|webm|mp3|wasm|webmanifest)\z
      }xi
      HEALTH = %r{\A/(?:api/)?_*(?:up|health[-_]?(?:checks?)?|healthz|livez|readyz|liveness|
        readiness|ping|heartbeat|okcomputer|nginx_status)(?:/|\z)}xi
      SIGN_OUT = /(?<![a-z])(?:log|sign)[-_]?(?:out|off)(?![a-z])/i
      SIGN_IN = %r{(?:\A|/)(?:log[-_]?[io]n|sign[-_]?in|(?:user_)?sessions?(?:/new)?)
        (?:\.\w+)?/?\z}xi
      ACCOUNT = %r{(?:\A|/)(?:sign[-_]?up|register|\w*passwords?|confirmations?|unlocks?|
        o?auth|omniauth|two_?fa\w*)(?:[/.]|\z)}xi
      STAFF = %r{(?<![a-z])(?:(?:super)?admin\w*|staff|back_?office|moderat\w+|sudo)(?![a-z])|
        /(?:mod|manage|internal)/}xi

      # A write to one of these may change who can sign in, move money or make more users.
      ACCOUNT_WRITE = /(?<![a-z])(?:session|log_?in|registration|sign_?up|password|account|user|
        profile|setting|preference|email|token|key|otp|invit[a-z]+|member|membership|role|
        permission|subscription|payment|billing|checkout|import|export|my|me)s?(?:\/|\z)/xi
      VERBS = "destroy|delete|remove|purge|wipe|truncate|clear|flush|reset|cancel|revoke|" \
        "unsubscribe|disconnect|disable|deactivate|activate|toggle|approve|reject|ban|lock|" \
        "unlock|close|mark|impersonate|unfollow|leave|shutdown|restart"
      HARMFUL = %r{(?:\A|[/=])(?:(?:#{VERBS})(?:[-_][a-z]+){0,2}|[a-z]+_(?:#{VERBS}))
        (?:[/.&?]|\z)}xi

      # These match an action's source code. A page may count its views, so WRITES applies only
      # to actions with unusual names.
      DESTROYS = /\.(?:destroy|delete_all|delete_by)|\.delete\s*$|session\.(?:clear|delete)|
        \b(?:sign_out|log_?out|reset_session|terminate_session)/x
      WRITES = /\.(?:save|update|update_\w+|create|toggle|increment|decrement)\b|
        session\[.*\]\s*=\s*nil/x
      GUARDED = /request\.(?:post|put|patch|delete|get)\?/
      USUAL_ACTIONS = %w[index show new edit].freeze #: Array[String]

      CREDENTIAL = /\A(?:sig|auth|jwt|sid|session(?:_?id)?|ticket|nonce)\z/i

      # A JWT, a hex digest, or a long word that mixes capitals, small letters and digits.
      TOKEN = /eyJ[\w-]{10,}|\h{32}|
        (?<![\w-])(?=[\w-]*[A-Z])(?=[\w-]*[a-z])(?=[\w-]*\d)(?=[\w-]*[A-Za-z\d]{12})[\w-]{20}/x

      class << self
        # Whether a GET of this would sign the user out or change something.
        #
        #: (String) -> bool
        def harmful?(path) = path.match?(SIGN_OUT) || path.match?(HARMFUL)

        #: (String, String) -> bool
        def harmful_code?(action, code)
          return false if code.match?(GUARDED)

          code.match?(DESTROYS) || (!USUAL_ACTIONS.include?(action) && code.match?(WRITES))
        end

        # Whether it is a page for signing in, signing up or recovering an account.
        #
        #: (String) -> bool
        def account_page?(path) = path.match?(SIGN_IN) || path.match?(ACCOUNT)

        #: (String) -> bool
        def secret_name?(name)
          Secrets.name?(name) || name.sub(/\Ax-/i, "").tr("-", "_").match?(CREDENTIAL)
        end

        # Whether it looks like a token, or is a URL that holds one.
        #
        #: (String) -> bool
        def secret_value?(value)
          return true if value.include?("[FILTERED]")
          return true if value.size >= 16 && value.match?(TOKEN)
          return false unless value.include?("=")

          value.scan(/[?&]([^?&=]{1,80})=/).flatten.any? { |name| secret_name?(name) }
        end
      end
    end
  end
end
