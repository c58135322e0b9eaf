# frozen_string_literal: true

require "json"

module Paceline
  module Scenario
    # One request of an action, and what must come back.
    class Step
      FORWARDS_HOST = Regexp.union(Wire::Target::FORWARDS_HOST, /\A(host|x-forwarded-proto)\z/i)

      attr_reader :verb #: String
      attr_reader :target #: Template
      attr_reader :endpoint #: Integer
      attr_reader :expectation #: Expectation
      attr_reader :captures #: Array[Capture]
      attr_reader :files #: FormData::files
      attr_reader :forms #: FormCache
      attr_reader :host #: Template?

      # Nil if it loads no Turbo frames.
      attr_reader :frames #: FrameChoice?

      # The message that it must cause, if any.
      attr_reader :receipt #: Cable::Receipt?

      # True if it draws and captures nothing.
      attr_reader :fixed #: bool

      # @rbs @with: Array[[String, Template]]
      # @rbs @repeats: bool
      # @rbs @forwards_host: bool
      # @rbs @multipart: bool
      # @rbs @json: JsonTemplate?
      # @rbs @headers: Hash[String, Template]

      #: (verb: String, target: Template, endpoint: Integer, ?with: Array[[String, Template]],
      #   ?json: JsonTemplate?, ?headers: Hash[String, Template], ?expectation: Expectation,
      #   ?captures: Array[Capture], ?files: FormData::files, ?host: Template?,
      #   ?frames: FrameChoice?) -> void
      def initialize(verb:, target:, endpoint:, with: [], json: nil, headers: {},
        expectation: Expectation.new, captures: [], files: [], host: nil, frames: nil)
        @verb = verb
        @target = target
        @endpoint = endpoint
        @with = with
        @json = json
        @headers = headers.reject { |name, value| json.nil? && multipart_type?(name, value) }
        @multipart = @headers.size < headers.size
        @expectation = expectation
        @captures = captures
        @files = files
        @host = host
        @frames = frames
        @forwards_host = headers.keys.any? { |name| name.match?(FORWARDS_HOST) }
        @forms = FormCache.new
        templates = [target, *with.map(&:last), *headers.values, host].compact
        constant = json.nil? && templates.flat_map(&:placeholders).empty?
        @fixed = constant && captures.empty? && expectation.fixed?
        @repeats = constant && %w[get head].include?(verb)
        freeze
      end

      # True if its request is the same each time. A write is not, as its CSRF token changes.
      #
      #: () -> bool
      def repeats? = @repeats

      # True if its headers give the app another address than the page's. The app would then
      # refuse the page's Origin.
      #
      #: () -> bool
      def forwards_host? = @forwards_host

      # Its own, that of its redirects, those of its frames, and that of its message.
      #
      #: () -> Array[Integer]
      def endpoints
        of_frames = frames&.endpoints || [] #: Array[Integer]
        [endpoint, endpoint + 1, *of_frames, receipt&.endpoint].compact
      end

      # The same step, which must also cause that message.
      #
      #: (Cable::Receipt) -> Step
      def receiving(receipt) = dup.await(receipt).freeze

      # True if the step's Content-Type asks for a multipart body. That header is replaced by
      # one that names the boundary.
      #
      #: () -> bool
      def multipart? = @multipart

      #: (Draws) -> FormData::fields
      def fields(draws) = @with.map { |name, template| [name, template.text(draws)] }

      #: (Draws) -> Hash[String, String]
      def headers(draws) = @headers.transform_values { |template| template.text(draws) }

      #: (Draws) -> String?
      def json(draws)
        json = @json
        JSON.generate(json.value(draws)) if json
      end

      protected

      #: (Cable::Receipt) -> self
      def await(receipt)
        @receipt = receipt
        @fixed = false
        self
      end

      private

      #: (String, Template) -> bool
      def multipart_type?(name, value)
        return false unless name.casecmp?("content-type") && value.placeholders.empty?

        value.text(Draws.new({}, 0)).match?(%r{\A\s*multipart/form-data}i)
      end
    end
  end
end
