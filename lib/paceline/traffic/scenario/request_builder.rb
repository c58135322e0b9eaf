# frozen_string_literal: true

require "securerandom"

module Paceline
  module Scenario
    # Builds the requests that a user's browser would send for a step.
    class RequestBuilder
      NO_HEADERS = {} #: Hash[String, String]
      NO_HEADERS.freeze
      JSON_HEADERS = {
        "Content-Type" => "application/json", "Accept" => "application/json"
      }.freeze #: Hash[String, String]
      TURBO_ACCEPT = "text/html, application/xhtml+xml"
      STREAM_ACCEPT = "text/vnd.turbo-stream.html, #{TURBO_ACCEPT}".freeze
      TURBO_ID = "X-Turbo-Request-Id"
      NOT_FOR_FRAMES = /\A(accept\z|content-|turbo-frame\z)/i

      # The page that the step's request comes from, once that is built.
      attr_reader :source #: Page?

      # @rbs @step: Step
      # @rbs @user: User
      # @rbs @draws: Draws

      #: (Step, User, Draws) -> void
      def initialize(step, user, draws)
        @step = step
        @user = user
        @draws = draws
      end

      # `shown` is the last page of this action. A write may also come from the page of an
      # earlier action. Raises a Failure if no request can be built.
      #
      #: (Page?) -> Wire::Request
      def request(shown)
        step = @step
        return step.request(@user, @draws) if step.is_a?(Call)
        return direct_request(shown) unless @step.verb == "submit"

        page = @source = shown || @user.page
        return submit(page) if page

        advice = "put a `get` before the `submit`"
        raise Wire::Failure.new("there is no page with a form yet", advice: advice)
      end

      #: (FrameQueue::Frame, Page) -> Wire::Request
      def frame_request(frame, page)
        @source = page
        own = @step.headers(@draws).reject { |name, _| name.match?(NOT_FOR_FRAMES) }
        build("GET", frame.url, turbo_headers(TURBO_ACCEPT, frame.node["id"]), nil, own)
      end

      private

      # A request to another host than the page's is taken to be typed in, or an API call.
      #
      #: (Page?) -> Wire::Request
      def direct_request(shown)
        verb = @step.verb.upcase
        url = @user.resolve(@step.target.url(@draws), Wire::Url.new(host(shown), "/"))
        page = Wire::Request::READS.include?(verb) ? shown : shown || @user.page
        @source = page if page && page.address.host == url.host
        json = @step.json(@draws)
        return build(verb, url, JSON_HEADERS, json) if json

        entries = @step.fields(@draws) + @step.files
        with_entries(verb, url, NO_HEADERS, entries, @step.files.any? || @step.multipart?)
      end

      #: (Page?) -> String?
      def host(shown)
        named = @step.host
        return @user.host_header(named.text(@draws)) if named

        shown ? shown.address.host : @user.host
      end

      #: (Page) -> Wire::Request
      def submit(page)
        form = @step.forms.find(page, @step.target.text(@draws), @user.target)
        url = @user.resolve(form.action, page.url)
        if form.verb == "GET"
          raise Wire::Failure, "the form is sent with GET, which cannot carry `files`" if files?

          url = Wire::Url.new(url.host, url.path.sub(/\?.*/, ""))
        end
        multipart = form.verb == "POST" && (form.multipart? || files? || @step.multipart?)
        entries = form.entries(@step.fields(@draws), @step.files)
        entries = as_browsers_send(entries, by_script: form.turbo? && !multipart)
        with_entries(form.verb, url, form_headers(form), entries, multipart)
      end

      #: () -> bool
      def files? = @step.files.any?

      # A browser ends lines with CRLF. Where Turbo encodes the fields itself, it leaves line ends
      # alone and drops file fields.
      #
      #: (FormData::entries, by_script: bool) -> FormData::entries
      def as_browsers_send(entries, by_script:)
        return entries.reject { |_, value| value.is_a?(Upload) } if by_script

        entries.map do |name, value|
          has_lines = value.is_a?(String) && value.match?(/[\r\n]/)
          [name, has_lines ? value.to_s.gsub(/\r\n?|\n/, "\r\n") : value]
        end
      end

      # Turbo's headers often select another code path in the app.
      #
      #: (Form) -> Hash[String, String]
      def form_headers(form)
        return NO_HEADERS unless form.turbo?

        turbo_headers(form.accepts_stream? ? STREAM_ACCEPT : TURBO_ACCEPT, form.frame)
      end

      # turbo-rails merges the broadcasts of requests that have the same id.
      #
      #: (String, String?) -> Hash[String, String]
      def turbo_headers(accept, frame)
        headers = {"Accept" => accept, TURBO_ID => SecureRandom.uuid}
        headers["Turbo-Frame"] = frame if frame
        headers
      end

      #: (String, Wire::Url, Hash[String, String], FormData::entries, bool) -> Wire::Request
      def with_entries(verb, url, headers, entries, multipart)
        if Wire::Request::READS.include?(verb)
          build(verb, with_query(url, entries), headers, nil)
        elsif multipart
          build(verb, url, FormData::MULTIPART.merge(headers), FormData.multipart(entries))
        else
          build(verb, url, FormData::URLENCODED.merge(headers), FormData.urlencoded(entries))
        end
      end

      #: (Wire::Url, FormData::entries) -> Wire::Url
      def with_query(url, entries)
        return url if entries.empty?

        separator = url.path.include?("?") ? "&" : "?"
        Wire::Url.new(url.host, url.path + separator + FormData.urlencoded(entries))
      end

      #: (String, Wire::Url, Hash[String, String], String?, ?Hash[String, String]) -> Wire::Request
      def build(verb, url, headers, body, own = @step.headers(@draws))
        token = @user.csrf_token if body
        csrf = token ? {"X-CSRF-Token" => token} : NO_HEADERS
        headers = headers.merge(csrf, own)
        check_lines(headers)
        page = @source
        if page && !@step.forwards_host?
          referrer = Referrer.new(@user.target, page)
          headers = referrer.headers(url.host, write: !body.nil?).merge!(headers)
        end
        Wire::Request.new(verb, url.path, headers, body, url.host)
      end

      #: (Hash[String, String]) -> void
      def check_lines(headers)
        headers.each do |name, value|
          next unless value.include?("\n") || value.include?("\r") || value.include?("\0")

          raise Wire::Failure, "the value of the header #{name} holds a line break"
        end
      end
    end
  end
end
