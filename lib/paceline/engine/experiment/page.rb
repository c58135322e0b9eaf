# frozen_string_literal: true

require "json"
require "nokogiri"
require "zlib"

module Paceline
  module Experiment
    # A response, taken apart for comparing. Each text has a place: the path of an HTML
    # element or attribute, or of a JSON key. The rows of a list share their places.
    class Page
      MASK = "[masked]"

      # What differs between any two responses: tokens, digests, ports and times.
      LONG = %r{[\w+/=%-]{20,}}
      VOLATILE = /
        \h{8,128} | (?:localhost|127\.0\.0\.1):\d+ |
        \d{1,2}:\d\d(?::\d\d)?(?:\.\d+)? | \d+\.\d+\s?m?s\b |
        \b(?:less\sthan\s|about\s|half\s)?(?:an?|\d+)\s(?:second|minute|hour)s?\b
      /x

      # A path of plain words around one long id. Only the id is masked.
      LONG_ID = /\h{8}(?:-\h{4}){3}-\h{12}|[A-Za-z\d]{20,200}/
      PATH = %r{\A([a-z]*(?:/[a-z_]{1,19})+/)#{LONG_ID}((?:/[a-z_]+)*)\z}

      WORD = /[[:alnum:]]+|[^[:space:]]/

      # A larger body is compared by its checksum, like a binary one.
      LARGEST = 1 << 20

      attr_reader :statuses #: Array[Integer]

      # @rbs @body: String
      # @rbs @binary: bool
      # @rbs @original: Page?
      # @rbs @masked: String?
      # @rbs @texts: Hash[String, Array[String]]?
      # @rbs @words: Hash[String, Array[String]]?

      # A long run of only lower-case letters is a path, not a token.
      # The mask of a very long token shows its rough size.
      #
      #: (String) -> String
      def self.mask(text)
        masked = text.gsub(LONG) do |run|
          next run unless run.match?(/[A-Z\d]/)

          path = PATH.match(run)
          path ? path.captures.join(MASK) : MASK * (1 + run.size / 1000)
        end
        masked.gsub(VOLATILE, MASK)
      end

      # `statuses` are those of the request and of its redirects.
      #
      #: (Array[Integer], String, ?Page?) -> void
      def initialize(statuses, body, original = nil)
        @original = original
        @statuses = statuses
        @body = Utf8.from(body)
        @binary = binary?
        @body = @binary ? checksum(body) : @body.scrub
      end

      # The page as it was sent, if this one is rewritten.
      #
      #: () -> Page
      def original = @original || self

      # A page with the body that the block makes of this one's.
      #
      #: () { (String) -> String } -> Page
      def rewritten
        body = yield @body
        (body == @body) ? self : Page.new(statuses, body, original)
      end

      #: (String) -> bool
      def include?(text) = @body.include?(text)

      #: () -> String
      def masked = (@masked ||= Page.mask(@body))

      # The quick test, which needs no parsing.
      #
      #: (Page) -> bool
      def like?(other) = statuses == other.statuses && masked == other.masked

      # By place, as they were sent.
      #
      #: () -> Hash[String, Array[String]]
      def texts
        @texts ||= {"status" => [statuses.join(" then ")]}.tap do |found|
          each_text { |place, text| (found[place] ||= []) << text }
        end
      end

      # By place, masked.
      #
      #: () -> Hash[String, Array[String]]
      def words
        @words ||= texts.transform_values { |own| Page.mask(own.join("\n")).scan(WORD).flatten }
      end

      #: (String) -> Array[String]
      def at(place) = words[place] || []

      # The places at which the two differ.
      #
      #: (Page) -> Array[String]
      def differences(other)
        (words.keys | other.words.keys).reject { |place| at(place) == other.at(place) }
      end

      # A checksum is no id, though it looks like one.
      #
      #: (Page) -> Swaps
      def swaps(other) = @binary ? Swaps.new({}, {}) : Swaps.new(texts, other.texts)

      # What the other page lacks of this one's texts with stored ids. The result does not depend
      # on which records they show, or on how many.
      #
      #: (Page, String) -> Array[String]
      def lost_ids(other, place)
        kept = other.id_counts(place)
        id_counts(place).select { |what, count| count > kept.fetch(what, 0) }.keys
      end

      # How often the place has each text with an id, any id, and a new id.
      #
      #: (String) -> Hash[String, Integer]
      def id_counts(place)
        own = texts[place].to_a.grep(StoredIds::NAME)
        ids = own.join.scan(StoredIds::NAME)
        counts = own.map { |text| Page.mask(text).gsub(StoredIds::NAME, "[id]") }.tally
        counts.merge("ids" => ids.size, "records" => ids.uniq.size)
      end

      private

      #: (String) -> String
      def checksum(body) = "#{body.bytesize} bytes with the checksum #{Zlib.crc32(body).to_s(36)}"

      #: () -> bool
      def binary? = @body.bytesize > LARGEST || @body.b.include?("\0")

      #: () { (String, String) -> void } -> void
      def each_text(&found)
        if @body.match?(/\A\s*</)
          root = Nokogiri::HTML4(@body, nil, "UTF-8").root
          walk_html(root, "", &found) if root
        elsif @body.match?(/\A\s*[\[{]/)
          walk_json(JSON.parse(@body), "json", &found)
        else
          yield "text", @body
        end
      rescue JSON::ParserError
        yield "text", @body
      end

      #: (untyped, String) { (String, String) -> void } -> void
      def walk_html(element, parent, &found)
        place = "#{parent}/#{element.name}"
        secret = Secrets.name?("#{element["name"]} #{element["type"]}")
        yield "#{place}/<>", element.name
        element.each do |name, value|
          hidden = secret && %w[value content].include?(name)
          yield "#{place}/@#{name}", hidden ? MASK : value.to_s
        end
        element.children.each do |child|
          walk_html(child, place, &found) if child.element?
          yield place, secret ? MASK : child.text if (child.text? || child.cdata?) && !child.blank?
        end
      end

      # Keys that are ids share one place.
      #
      #: (untyped, String) { (String, String) -> void } -> void
      def walk_json(value, place, &found)
        case value
        when Hash
          value.each do |key, inner|
            walk_json(inner, "#{place}/#{Page.mask(key.scrub).gsub(/\d+/, "N")}", &found)
          end
        when Array
          value.each { |inner| walk_json(inner, place, &found) }
        else
          yield place, value.nil? ? "null" : value.to_s.scrub
        end
      end
    end
  end
end
