# frozen_string_literal: true

module Paceline
  module Init
    module Har
      # Finds what a recorded response handed out, and how to capture it live: tokens,
      # and the ids of new records.
      class Offers
        RECORD = %r{/([a-z_-]+)/(\d+)(?=[/.]|\z)}

        # @rbs @values: Values
        # @rbs @entry: Entry
        # @rbs @step: Draft::step

        #: (Values, Entry, Draft::step) -> void
        def initialize(values, entry, step)
          @values = values
          @entry = entry
          @step = step
        end

        # `earlier` are the paths so far. An id in one of them is not new.
        #
        #: (Array[String]) -> void
        def make(earlier)
          from_json if @entry.last.type.include?("json")
          from_redirects([*earlier, @entry.path]) if @entry.intent == "POST"
        end

        private

        #: () -> void
        def from_json
          collection = @entry.path[%r{([^/.]+)(\.\w+)?/?\z}, 1].to_s
          Body.leaves(Body.parse(@entry.last.text)).each do |path, value|
            next unless path.any? && path.all?(/\A[\w-]+\z/)

            name = path.fetch(-1)
            capture = {"json" => path.join(".")}
            @values.offer(value.scrub, name, @step, capture) if value.is_a?(String) && Caution.secret_name?(name)
            created = @entry.intent == "POST" && [%w[id], %w[data id], [Names.singular(collection), "id"]].include?(path)
            @values.offer("#{collection}/#{value}", "new_#{Names.singular(collection)}", @step, capture) if created
          end
        end

        # A pattern counts only if it finds the id on the recorded page.
        #
        #: (Array[String]) -> void
        def from_redirects(earlier)
          known = earlier.flat_map { |path| path.scan(RECORD) }
          (@entry.followers.flat_map { |follower| follower.path.scan(RECORD) } - known).each do |collection, id|
            patterns = ["/#{collection}/(\\d+)/edit", "/#{collection}/(\\d+)", "#{Names.singular(collection.to_s)}[-_](\\d+)"]
            pattern = patterns.find { |source| @entry.last.text.scan(Regexp.new(source)).flatten.uniq == [id] }
            @values.offer("#{collection}/#{id}", "new_#{Names.singular(collection.to_s)}", @step, {"regex" => pattern}) if pattern
          end
        end
      end
    end
  end
end
