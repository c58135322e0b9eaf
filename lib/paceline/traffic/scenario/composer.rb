# frozen_string_literal: true

module Paceline
  module Scenario
    # Makes the request that a user's browser would send for a step.
    class Composer
      NONE = {} #: Hash[String, String]
      NONE.freeze
      JSON_TYPE = {"Content-Type" => "application/json", "Accept" => "application/json"}.freeze #: Hash[String, String]
      TURBO_ACCEPT = "text/vnd.turbo-stream.html, text/html, application/xhtml+xml"

      # @rbs @step: Step
      # @rbs @user: User
      # @rbs @draws: Draws

      #: (Step, User, Draws) -> void
      def initialize(step, user, draws)
        @step = step
        @user = user
        @draws = draws
      end

      # `page` is the one that the user is on. Raises a Failure if there can be no request.
      #
      #: (Page?) -> Wire::Request
      def request(page)
        return plain unless @step.verb == "submit"

        submit(page || raise(Wire::Failure, "there is no page with a form yet; put a `get` before the `submit`"))
      end

      private

      #: () -> Wire::Request
      def plain
        verb = @step.verb.upcase
        path = @user.path_to(@step.target.url(@draws), "/")
        json = @step.json(@draws)
        return build(verb, path, JSON_TYPE, json) if json

        with_fields(verb, path, NONE, @step.fields(@draws), (@step.files if @step.files.any?))
      end

      #: (Page) -> Wire::Request
      def submit(page)
        form = @step.forms.find(page, @step.target.text(@draws), @user.target)
        path = @user.path_to(form.action, page.path)
        files = @step.files.map { |name, file| [form.full_name(name), file] } #: Array[[String, Upload]]
        raise Wire::Failure, "the form is sent with GET, which cannot carry `files`" if files.any? && form.verb == "GET"

        with_fields(form.verb, (form.verb == "GET") ? path.sub(/\?.*/, "") : path, turbo(form),
          form.fields(@step.fields(@draws)), (files if form.multipart? || files.any?))
      end

      # Turbo's headers often select another code path in the app.
      #
      #: (Form) -> Hash[String, String]
      def turbo(form)
        return NONE unless form.turbo?

        headers = (form.verb == "GET") ? NONE : {"Accept" => TURBO_ACCEPT}
        frame = form.frame
        frame ? headers.merge("Turbo-Frame" => frame) : headers
      end

      # With `files`, even none, the body is multipart. So it is if the step's header asks for that.
      #
      #: (String, String, Hash[String, String], Array[[String, String]], Array[[String, Upload]]?) -> Wire::Request
      def with_fields(verb, path, headers, fields, files)
        if Wire::Request::READS.include?(verb)
          separator = path.include?("?") ? "&" : "?"
          build(verb, fields.empty? ? path : path + separator + FormData.urlencoded(fields), headers, nil)
        elsif files || @step.multipart?
          build(verb, path, FormData::MULTIPART.merge(headers), FormData.multipart(fields, files.to_a))
        else
          build(verb, path, FormData::URLENCODED.merge(headers), FormData.urlencoded(fields))
        end
      end

      #: (String, String, Hash[String, String], String?) -> Wire::Request
      def build(verb, path, headers, body)
        token = @user.csrf_token if body
        headers = headers.merge(token ? {"X-CSRF-Token" => token} : NONE, @step.headers(@draws))
        headers.each do |name, value|
          raise Wire::Failure, "the value of the header #{name} holds a line break" if value.include?("\n") || value.include?("\r") || value.include?("\0")
        end
        Wire::Request.new(verb, path, headers, body)
      end
    end
  end
end
