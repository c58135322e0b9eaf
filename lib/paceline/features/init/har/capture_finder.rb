# frozen_string_literal: true

module Paceline
  module Init
    module Har
      # Finds the tokens and the ids of new records in a recorded response, and how a step can
      # capture them from the live response.
      class CaptureFinder
        RECORD = %r{/([a-z_-]+)/(\d+)(?=[/.]|\z)}

        # @rbs @templates: Templates
        # @rbs @entry: Entry
        # @rbs @step: Draft::step

        #: (Templates, Entry, Draft::step) -> void
        def initialize(templates, entry, step)
          @templates = templates
          @entry = entry
          @step = step
        end

        # `earlier` are the paths so far. An id in one of them is not new.
        #
        #: (Array[String]) -> void
        def find(earlier)
          from_json if @entry.last.type.include?("json")
          from_redirects([*earlier, @entry.path]) if @entry.rails_verb == "POST"
        end

        private

        #: () -> void
        def from_json
          collection = @entry.path[%r{([^/.]+)(\.\w+)?/?\z}, 1].to_s
          id_paths = [%w[id], %w[data id], [Names.singular(collection), "id"]]
          Body.leaves(Body.parse(@entry.last.text)).each do |path, value|
            next unless path.any? && path.all?(/\A[\w-]+\z/)

            name = path.fetch(-1)
            capture = {"json" => path.join(".")}
            secret = value.is_a?(String) && Safety.secret_name?(name)
            @templates.offer(value.scrub, name, @step, capture) if secret
            created = @entry.rails_verb == "POST" && id_paths.include?(path)
            offer_record(collection, value.to_s, capture) if created
          end
        end

        #: (String, String, Hash[String, String]) -> void
        def offer_record(collection, id, capture)
          name = "new_#{Names.singular(collection)}"
          @templates.offer("#{collection}/#{id}", name, @step, capture)
        end

        #: (String) -> Array[String]
        def id_patterns(collection)
          record = "/#{collection}/(\\d+)"
          ["#{record}/edit", record, "#{Names.singular(collection)}[-_](\\d+)"]
        end

        # A pattern counts only if it finds the id on the recorded page.
        #
        #: (Array[String]) -> void
        def from_redirects(earlier)
          known = earlier.flat_map { |path| path.scan(RECORD) }
          reached = @entry.redirects.flat_map { |redirect| redirect.path.scan(RECORD) }
          (reached - known).each do |collection, id|
            pattern = id_patterns(collection.to_s).find do |source|
              @entry.last.text.scan(Regexp.new(source)).flatten.uniq == [id]
            end
            offer_record(collection.to_s, id.to_s, {"regex" => pattern}) if pattern
          end
        end
      end
    end
  end
end
