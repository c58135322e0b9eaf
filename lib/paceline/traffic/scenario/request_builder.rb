# frozen_string_literal: true

module Paceline
  module Scenario
    # Builds the request that a user's browser would send for a step.
    class RequestBuilder
      NO_HEADERS = {} #: Hash[String, String]
      NO_HEADERS.freeze
      JSON_HEADERS = {
        "Content-Type" => "application/json", "Accept" => "application/json"
      }.freeze #: Hash[String, String]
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

      # `page` is the one that the user is on. Raises a Failure if no request can be built.
      #
      #: (Page?) -> Wire::Request
      def request(page)
        return direct_request unless @step.verb == "submit"
        return submit(page) if page

        advice = "put a `get` before the `submit`"
        raise Wire::Failure.new("there is no page with a form yet", advice: advice)
      end

      private

      #: () -> Wire::Request
      def direct_request
        verb = @step.verb.upcase
        path = @user.path_to(@step.target.url(@draws), "/")
        json = @step.json(@draws)
        return build(verb, path, JSON_HEADERS, json) if json

        files = @step.files if @step.files.any?
        with_fields(verb, path, NO_HEADERS, @step.fields(@draws), files)
      end

      #: (Page) -> Wire::Request
      def submit(page)
        form = @step.forms.find(page, @step.target.text(@draws), @user.target)
        path = @user.path_to(form.action, page.path)
        path = path.sub(/\?.*/, "") if form.verb == "GET"
        files = files_for(form)
        with_fields(form.verb, path, turbo_headers(form), form.fields(@step.fields(@draws)), files)
      end

      # Nil if the body is not multipart.
      #
      #: (Form) -> FormData::files?
      def files_for(form)
        if @step.files.any? && form.verb == "GET"
          raise Wire::Failure, "the form is sent with GET, which cannot carry `files`"
        end
        return unless form.multipart? || @step.files.any?

        @step.files.map { |name, file| [form.full_name(name), file] }
      end

      # Turbo's headers often select another code path in the app.
      #
      #: (Form) -> Hash[String, String]
      def turbo_headers(form)
        return NO_HEADERS unless form.turbo?

        headers = (form.verb == "GET") ? NO_HEADERS : {"Accept" => TURBO_ACCEPT}
        frame = form.frame
        frame ? headers.merge("Turbo-Frame" => frame) : headers
      end

      # The body is multipart if `files` is a list, even an empty one, or if the step asks for it.
      #
      #: (String, String, Hash[String, String], FormData::fields, FormData::files?)
      #   -> Wire::Request
      def with_fields(verb, path, headers, fields, files)
        if Wire::Request::READS.include?(verb)
          separator = path.include?("?") ? "&" : "?"
          query = fields.empty? ? "" : separator + FormData.urlencoded(fields)
          build(verb, path + query, headers, nil)
        elsif files || @step.multipart?
          body = FormData.multipart(fields, files.to_a)
          build(verb, path, FormData::MULTIPART.merge(headers), body)
        else
          build(verb, path, FormData::URLENCODED.merge(headers), FormData.urlencoded(fields))
        end
      end

      #: (String, String, Hash[String, String], String?) -> Wire::Request
      def build(verb, path, headers, body)
        token = @user.csrf_token if body
        csrf = token ? {"X-CSRF-Token" => token} : NO_HEADERS
        headers = headers.merge(csrf, @step.headers(@draws))
        headers.each do |name, value|
          next unless value.include?("\n") || value.include?("\r") || value.include?("\0")

          raise Wire::Failure, "the value of the header #{name} holds a line break"
        end
        Wire::Request.new(verb, path, headers, body)
      end
    end
  end
end
