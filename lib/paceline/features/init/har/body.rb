# frozen_string_literal: true

require "json"

module Paceline
  module Init
    module Har
      # What a recorded request sent: a form's fields, or JSON.
      class Body
        # A config file cannot hold deeper values or longer names.
        DEPTH = 20
        NAME = 150

        attr_reader :fields #: Array[[String, String]]
        attr_reader :json #: untyped

        # @rbs @upload: bool
        # @rbs @multipart: bool
        # @rbs @unknown: bool

        # The names and values of a JSON tree, each with the path that leads to it.
        #
        #: (untyped, ?Array[String]) -> Array[[Array[String], untyped]]
        def self.leaves(tree, path = [])
          case tree
          when Hash then tree.flat_map { |key, value| leaves(value, [*path, key.scrub]) }
          when Array then tree.each_with_index.flat_map { |item, i| leaves(item, [*path, i.to_s]) }
          else [[path, tree]]
          end
        end

        #: (String) -> untyped
        def self.parse(text)
          JSON.parse(text, max_nesting: DEPTH)
        rescue JSON::ParserError
          nil
        end

        # Browsers disagree on whether `params` are decoded, so the text comes first.
        #
        #: (String, String, Array[Hash[String, untyped]]) -> void
        def initialize(type, text, params)
          @upload = false
          @multipart = type.match?(%r{multipart/form-data}i)
          @json = Body.parse(text) if type.match?(/json/i)
          @fields = read_fields(type, text, params).map { |name, value| [name.scrub, value.scrub] }
          @unknown = !text.empty? && json.nil? && !type.match?(/form/i)
        end

        # Whether a file was sent. The fields leave it out.
        #
        #: () -> bool
        def upload? = @upload

        #: () -> bool
        def multipart? = @multipart

        # Whether a scenario can send it.
        #
        #: () -> bool
        def usable?
          names = values.flat_map(&:first)
          !@unknown && names.none? { |name| name.size > NAME || name == "<<" }
        end

        # Every value, with the names that lead to it.
        #
        #: () -> Array[[Array[String], untyped]]
        def values = json.nil? ? fields.map { |name, value| [[name], value] } : Body.leaves(json)

        private

        #: (String, String, Array[Hash[String, untyped]]) -> Array[[String, String]]
        def read_fields(type, text, params)
          boundary = type[/boundary="?([^";]+)/i, 1]
          return parts(text, boundary) if boundary && text.include?(boundary)
          return type.match?(/urlencoded/i) ? Url.fields(text) : [] unless text.empty?

          files, others = params.partition { _1["fileName"] || _1["value"] == "(binary)" }
          @upload = files.any?
          others.map do |param|
            [plain(param["name"].to_s.scrub, type), plain(param["value"].to_s.scrub, type)]
          end
        end

        #: (String, String) -> String
        def plain(text, type)
          escaped = type.match?(/urlencoded/i) && text.match?(/%\h\h/)
          escaped ? Url.decode(text.tr("+", " ")) : text
        end

        #: (String, String) -> Array[[String, String]]
        def parts(text, boundary)
          text.split("--#{boundary}").filter_map do |part|
            head, _, value = part.partition(/\r?\n\r?\n/)
            name = head[/; name="([^"]*)"/, 1]
            @upload ||= head.match?(/filename="[^"]/)
            [name, value.chomp] if name && !head.include?("filename=")
          end
        end
      end
    end
  end
end
