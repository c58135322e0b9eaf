# frozen_string_literal: true

module Paceline
  module Audit
    # The findings that `audit: ignore:` in paceline.yml says to leave out.
    class Silences
      # Each check of the probe is a file that is named after its code.
      CODES = Dir.children(File.join(Sandbox::Launch::PROBE, "paceline_probe/audit/checks"))
        .map { |name| File.basename(name, ".rb") }.sort.freeze #: Array[String]
      KEYS = %w[code file line endpoint message].freeze #: Array[String]

      # A finding must match all that a rule gives.
      attr_reader :rules #: Array[Hash[String, untyped]]

      class << self
        #: (Plan::Node?) -> Silences
        def read(node)
          list = node&.fields(["ignore"])&.[]("ignore")
          new(list ? list.items.reject(&:blank?).map { |item| rule(item) } : [])
        end

        private

        #: (Plan::Node) -> Hash[String, untyped]
        def rule(item)
          fields = item.map? ? item.fields(KEYS) : {"code" => item}
          if fields.empty?
            item.fail!("this would ignore every finding. Give one of: #{KEYS.join(", ")}.")
          end
          with_line(fields.to_h { |key, node| [key, value(key, node)] })
        end

        # Accepts a place as the table shows it, such as app/models/post.rb:12.
        #
        #: (Hash[String, untyped]) -> Hash[String, untyped]
        def with_line(rule)
          place = /\A(.+):(\d+)\z/.match(rule["file"].to_s)
          place ? {"line" => place[2].to_i}.merge(rule, "file" => place[1]) : rule
        end

        #: (String, Plan::Node) -> (String | Integer)
        def value(key, node)
          text = node.text.strip
          node.fail!("`#{key}` is empty. Give it a value, or leave it out.") if text.empty?
          case key
          when "code" then code(text.downcase.tr("- ", "_"), node)
          when "line" then node.locate { Quantity.count(text, 1..10_000_000) }
          when "file" then text.tr("\\", "/").delete_prefix("./").delete_suffix("/")
          else text
          end
        end

        #: (String, Plan::Node) -> String
        def code(text, node)
          return text if CODES.include?(text)

          node.fail!("`#{text}` is no check. #{Spelling.hint(text, CODES)}")
        end
      end

      #: (Array[Hash[String, untyped]]) -> void
      def initialize(rules)
        @rules = rules
      end

      #: (Hash[String, untyped]) -> bool
      def cover?(finding)
        rules.any? { |rule| rule.all? { |key, wanted| match?(key, wanted, finding[key]) } }
      end

      private

      #: (String, untyped, untyped) -> bool
      def match?(key, wanted, found)
        case key
        when "file" then [wanted, "#{wanted}/**/*"].any? { |glob| glob?(glob, found.to_s) }
        when "endpoint", "message" then found.to_s.downcase.include?(wanted.downcase)
        else found == wanted
        end
      end

      #: (String, String) -> bool
      def glob?(glob, path) = File.fnmatch?(glob, path, File::FNM_PATHNAME | File::FNM_EXTGLOB)
    end
  end
end
