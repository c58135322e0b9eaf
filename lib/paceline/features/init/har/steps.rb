# frozen_string_literal: true

module Paceline
  module Init
    module Har
      # Turns recorded requests into the steps of one sign-in or action.
      class Steps
        # @rbs! type fields = Array[[String, String]]

        HEADERS = /\A(authorization|turbo-frame|hx-[a-z-]+|x-[a-z\d-]+|api-?key|
          [a-z-]+-(token|key))\z/xi
        IGNORED_HEADERS = /#{Templates::CSRF}|request-id|forwarded|purpose|trace|client-data/i

        attr_reader :list #: Array[Draft::step]

        # @rbs @templates: Templates
        # @rbs @pages: Array[Entry]
        # @rbs @paths: Array[String]

        #: (Templates) -> void
        def initialize(templates)
          @templates = templates
          @list = []
          @pages = []
          @paths = []
        end

        # True if it deletes a record that the recording did not create. That works only once.
        #
        #: (Entry) -> bool
        def deletes_old_record?(entry)
          return false unless entry.rails_verb == "DELETE" && entry.path.match?(%r{/\d+})

          !@templates.path(entry.path).include?("{{")
        end

        #: (Entry) -> void
        def add(entry)
          keep_recorded_frames if entry.read? && entry.header("turbo-frame")
          step = entry.read? ? request(entry) : submit(entry) || send_directly(entry)
          headers = step["headers"].to_h.merge(headers(entry))
          step["headers"] = headers if headers.any?
          location = entry.last.location
          leaves_app = location && location.host != entry.host
          step["expect"] = {"status" => entry.last.status} if leaves_app
          list << step
          CaptureFinder.new(@templates, entry, step).find(@paths)
          @paths.concat([entry, *entry.redirects].map(&:path))
          @pages << entry.last if entry.last.html?
        end

        private

        # If the file lacks the page, its frames stay steps. They must not be loaded twice.
        #
        #: () -> void
        def keep_recorded_frames
          list.last&.store("frames", "none") if @pages.last&.text&.empty?
        end

        #: (Entry) -> Draft::step
        def request(entry) = {entry.verb.downcase => @templates.target(entry)}

        # A form that was on a recorded page brings its own hidden fields and token.
        #
        #: (Entry) -> Draft::step?
        def submit(entry)
          return unless entry.verb == "POST" && entry.body.json.nil?

          method = entry.body.fields.assoc("_method")&.last
          @pages.reverse_each do |page|
            form = page.forms.posting_to(entry.path, method) or next
            selector = page.forms.selector(form) or next
            live = Scenario::Form.new(form, form)
            changed = changes(live.fields([]), entry.body.fields)
            next unless rows(live.fields(changed)) == rows(entry.body.fields)

            visit(page) unless page == @pages.last
            selector = selector.sub(entry.path) { @templates.path(entry.path) }
            step = with({"submit" => selector}, changed)
            return live.multipart? ? step : encoded(step, entry)
          end
          sign_in_without_page(entry)
        end

        # The fields that differ from the form's defaults. If one cell of a table differs, all its
        # rows are kept.
        #
        #: (fields, fields) -> fields
        def changes(defaults, sent)
          before = defaults.group_by { |name, _| group(name) }
          after = sent.group_by { |name, _| group(name) }
          sent.reject { |name, _| before[group(name)] == after[group(name)] }
        end

        #: (String) -> String
        def group(name) = Scenario::FieldMerge.table(name) || name

        #: (fields) -> Hash[String?, fields]
        def rows(fields)
          fields.group_by { |name, _| Scenario::FieldMerge.table(name) }.except(nil)
        end

        #: (Draft::step, Entry) -> Draft::step
        def encoded(step, entry)
          return step unless entry.body.multipart?

          step.merge("headers" => {"Content-Type" => "multipart/form-data"})
        end

        # A HAR file may be saved without its pages. A sign-in form can still be found by its
        # password field.
        #
        #: (Entry) -> Draft::step?
        def sign_in_without_page(entry)
          return unless entry.path.match?(Safety::SIGN_IN) && @pages.last&.text&.empty?
          return unless entry.header("sec-fetch-mode").to_s.match?(/\A(navigate)?\z/)

          with({"submit" => Forms::PASSWORD}, entry.body.fields)
        end

        # Paceline sends the CSRF token of the last page, so a page has to come first.
        #
        #: (Entry) -> Draft::step
        def send_directly(entry)
          names = (entry.body.fields + entry.headers).map(&:first)
          if @pages.empty? && names.any?(Templates::CSRF)
            referrer = Entry.for_url(entry.header("referer"))
            visit((referrer.host == entry.host) ? referrer : Entry.for_url(nil))
          end
          step = request(entry)
          return step.merge("json" => @templates.json(entry.body.json)) unless entry.body.json.nil?

          encoded(with(step, entry.body.fields), entry)
        end

        #: (Entry) -> void
        def visit(page)
          list << {"get" => @templates.target(page)}
          @pages << page
        end

        # The fields keep their order. A map cannot repeat a name, so a repeat starts a new map.
        #
        #: (Draft::step, fields) -> Draft::step
        def with(step, fields)
          maps = [] #: Array[Hash[String, String | Array[String] | nil]]
          kept = fields.reject { |name, _| name.match?(Templates::CSRF) }
          runs = kept.chunk_while { |(one, _), (other, _)| one == other && one.end_with?("[]") }
          runs.each do |same|
            name = same.fetch(0).first
            texts = same.map { |_, value| @templates.text(name, value) }
            maps << {} if maps.empty? || maps.fetch(-1).key?(name)
            maps.fetch(-1)[name] = name.end_with?("[]") ? texts : texts.first
          end
          return step if maps.empty?

          step.merge("with" => maps.one? ? maps.first : maps)
        end

        # Only the headers that change the response. Cookies come from the live session.
        #
        #: (Entry) -> Hash[String, String]
        def headers(entry)
          kept = entry.headers.select do |name, _|
            name.size < Body::NAME && name.match?(HEADERS) && !name.match?(IGNORED_HEADERS)
          end
          implied = entry.last.html? || (entry.body.json && entry.last.type.include?("json"))
          accept = entry.header("accept") unless implied
          kept << ["Accept", accept] if accept && !accept.start_with?("text/html")
          kept.to_h { |name, value| [name, @templates.header(name, value)] }
        end
      end
    end
  end
end
