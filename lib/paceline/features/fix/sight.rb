# frozen_string_literal: true

module Paceline
  module Fix
    # All that one request showed: its response and its effects, as texts by place.
    # It holds the app's data, so it is never stored.
    class Sight
      # @rbs! type places = Hash[String, Array[String]]

      # An ETag is left out, as it changes with a template's source.
      HEADERS = %w[
        access-control-allow-origin cache-control content-disposition content-language
        content-security-policy content-type last-modified link location set-cookie vary
        www-authenticate x-accel-redirect x-frame-options x-sendfile
      ].freeze #: Array[String]
      WHOLE = "body"
      ORDER = "order"
      VERBATIM = %r{/(pre|textarea)(/|\z)}

      attr_reader :endpoint #: Integer

      # Each write, job or mail: a description without values, and the values.
      attr_reader :effects #: Array[[String, Array[String]]]

      # @rbs @response: Wire::Response?
      # @rbs @page: Experiment::Page?
      # @rbs @answer: places?

      #: (Integer, Wire::Response?, Array[[String, Array[String]]]) -> void
      def initialize(endpoint, response, effects)
        @endpoint = endpoint
        @response = response
        @effects = effects
      end

      #: () -> Experiment::Page
      def page = (@page ||= Experiment::Page.new([@response&.status.to_i], body))

      #: () -> places
      def answer
        @answer ||= begin
          headers = HEADERS.to_h { |name| ["header #{name}", @response&.headers(name).to_a] }
          texts = page.texts.merge(headers, {WHOLE => [body]})
          @response&.html? ? squeezed(texts) : texts
        end
      end

      # Each value of a statement has its own place, so one that varies hides no other.
      #
      #: () -> places
      def writes
        found = {ORDER => effects.map(&:first)} #: places
        effects.each do |what, values|
          values.each_with_index { |value, index| (found["#{what}\n#{index}"] ||= []) << value }
        end
        found
      end

      private

      #: () -> String
      def body = @response&.body.to_s

      # A browser shows any run of white space as one.
      #
      #: (places) -> places
      def squeezed(texts)
        texts.to_h do |place, own|
          [place, place.match?(VERBATIM) ? own : own.map { _1.b.gsub(/\s+/n, " ").strip }]
        end
      end
    end
  end
end
