# frozen_string_literal: true

module Paceline
  module Init
    module Har
      # Turns recorded requests into the steps of one sign-in or action.
      class Steps
        HEADERS = /\A(authorization|turbo-frame|hx-[a-z-]+|x-[a-z\d-]+|api-?key|[a-z-]+-(token|key))\z/i
        PASSING = /#{Values::CSRF}|request-id|forwarded|purpose|trace|client-data/i

        attr_reader :list #: Array[Draft::step]

        # @rbs @values: Values
        # @rbs @pages: Array[Entry]
        # @rbs @paths: Array[String]

        #: (Values) -> void
        def initialize(values)
          @values = values
          @list = []
          @pages = []
          @paths = []
        end

        # Adds the step, and says whether it did. Deleting a record that the recording
        # did not make would work only once.
        #
        #: (Entry) -> bool
        def add(entry)
          return false if entry.intent == "DELETE" && entry.path.match?(%r{/\d+}) && !@values.path(entry.path).include?("{{")

          step = entry.read? ? {entry.verb.downcase => @values.target(entry)} : submit(entry) || send_directly(entry)
          headers = step["headers"].to_h.merge(headers(entry))
          step["headers"] = headers if headers.any?
          step["expect"] = {"status" => entry.last.status} if entry.last.redirect&.then { |host, _| host != entry.host }
          list << step
          Offers.new(@values, entry, step).make(@paths)
          @paths.concat([entry, *entry.followers].map(&:path))
          @pages << entry.last if entry.last.html?
          true
        end

        private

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
            step = with({"submit" => selector.sub(entry.path) { @values.path(entry.path) }}, changed)
            return live.multipart? ? step : encoded(step, entry)
          end
          blind_sign_in(entry)
        end

        # The fields that differ from the form's own. If one cell of a table does, all its rows are kept.
        #
        #: (Array[[String, String]], Array[[String, String]]) -> Array[[String, String]]
        def changes(defaults, sent)
          before, after = [defaults, sent].map { |fields| fields.group_by { |name, _| group(name) } } #: [untyped, untyped]
          sent.reject { |name, _| before[group(name)] == after[group(name)] }
        end

        #: (String) -> String
        def group(name) = Scenario::FieldMerge.table(name) || name

        #: (Array[[String, String]]) -> Hash[String?, Array[[String, String]]]
        def rows(fields) = fields.group_by { |name, _| Scenario::FieldMerge.table(name) }.except(nil)

        #: (Draft::step, Entry) -> Draft::step
        def encoded(step, entry)
          entry.body.multipart? ? step.merge("headers" => {"Content-Type" => "multipart/form-data"}) : step
        end

        # A HAR file may hold no pages, but a sign-in form is easy to find.
        #
        #: (Entry) -> Draft::step?
        def blind_sign_in(entry)
          return unless entry.path.match?(Caution::SIGN_IN) && @pages.last&.text&.empty?
          return unless entry.header("sec-fetch-mode").to_s.match?(/\A(navigate)?\z/)

          with({"submit" => Forms::PASSWORD}, entry.body.fields)
        end

        # Paceline sends the token of the last page along, so there has to be one.
        #
        #: (Entry) -> Draft::step
        def send_directly(entry)
          if @pages.empty? && (entry.body.fields + entry.headers).any? { |name, _| name.match?(Values::CSRF) }
            referrer = Entry.new({"request" => {"url" => entry.header("referer")}})
            visit((referrer.host == entry.host) ? referrer : Entry.new({}))
          end
          step = {entry.verb.downcase => @values.target(entry)} #: Draft::step
          return step.merge("json" => @values.json(entry.body.json)) unless entry.body.json.nil?

          encoded(with(step, entry.body.fields), entry)
        end

        #: (Entry) -> void
        def visit(page)
          list << {"get" => @values.target(page)}
          @pages << page
        end

        # The fields keep their order. A map holds a name once, so a name that comes again starts another.
        #
        #: (Draft::step, Array[[String, String]]) -> Draft::step
        def with(step, fields)
          maps = [] #: Array[Hash[String, untyped]]
          kept = fields.reject { |name, _| name.match?(Values::CSRF) }
          kept.chunk_while { |(one, _), (other, _)| one == other && one.end_with?("[]") }.each do |same|
            name = same.fetch(0).first
            texts = same.map { |_, value| @values.text(name, value) }
            maps << {} if maps.empty? || maps.fetch(-1).key?(name)
            maps.fetch(-1)[name] = name.end_with?("[]") ? texts : texts.first
          end
          return step if maps.empty?

          step.merge("with" => maps.one? ? maps.first : maps)
        end

        # Only those that change the answer. Cookies come from the live session.
        #
        #: (Entry) -> Hash[String, String]
        def headers(entry)
          kept = entry.headers.select { |name, _| name.size < Body::NAME && name.match?(HEADERS) && !name.match?(PASSING) }
          implied = entry.last.html? || (entry.body.json && entry.last.type.include?("json"))
          accept = entry.header("accept") unless implied
          kept << ["Accept", accept] if accept && !accept.start_with?("text/html")
          kept.to_h { |name, value| [name, @values.header(name, value)] }
        end
      end
    end
  end
end
