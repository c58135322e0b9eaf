# frozen_string_literal: true

module Paceline
  module Init
    # The text of a draft.
    class Document
      HEAD = "What Paceline measures. " \
        "`paceline check` walks each action once; `paceline compare` measures."
      VARY = ["vary:", "  jit: [off, yjit]"].freeze #: Array[String]
      WRITE = [
        {"get" => "/posts/new"},
        {"submit" => "#new_post", "with" => {"post[title]" => "{{words 5}}"}}
      ].freeze #: Array[Draft::step]

      # @rbs @draft: Draft

      #: (Draft) -> void
      def initialize(draft)
        @draft = draft
      end

      #: () -> String
      def to_s
        keys = @draft.keys.flat_map { |key, value| Yaml.pair(key, value) }
        scenario = ["scenario:", *Yaml.indent(paragraphs([data, sign_in, actions]))]
        "#{paragraphs([notes, keys, vary, scenario]).join("\n")}\n"
      end

      private

      #: (Array[Array[String]]) -> Array[String]
      def paragraphs(parts) = parts.reject(&:empty?).flat_map { |lines| ["", *lines] }.drop(1)

      #: () -> Array[String]
      def notes = [HEAD, *@draft.notes].flat_map { |note| ["#", *Yaml.comment(note)] }.drop(1)

      #: () -> Array[String]
      def vary
        about = "The variants that `paceline compare` tries. The first is the baseline."
        Yaml.comment(about) + Yaml.comment_out(VARY)
      end

      #: () -> Array[String]
      def data
        lines = @draft.data.lines
        return [] if lines.empty?

        about = "Each action draws anew from these: a range, a list, or a CSV file."
        [*Yaml.comment(about), "data:", *Yaml.indent(lines)]
      end

      #: () -> Array[String]
      def sign_in
        how = @draft.sign_in or return []
        return passwordless(how) if how.is_a?(Hash)

        lines = ["sign_in:", *Yaml.indent(Yaml.list(how))]
        problem = @draft.sign_in_problem
        return Yaml.comment("Left out: #{problem}") + Yaml.comment_out(lines) if problem

        Yaml.comment("Each user does this once, before measuring starts.") + lines
      end

      #: (Draft::keys) -> Array[String]
      def passwordless(keys)
        lines = Yaml.comment("Every user is signed in as this record, with no password.")
        lines += Yaml.pair("sign_in", keys)
        lines += Yaml.pair("headers", {"Authorization" => "Bearer {{token}}"}) if keys["tokens"]
        lines
      end

      #: () -> Array[String]
      def actions
        left_out = @draft.actions.select(&:problem)
        listed = paragraphs([*@draft.working.map(&:lines), example, *left_out.map(&:lines)])
        about = "Users pick actions in proportion to their weights."
        if @draft.working.any?(&:writes?)
          about += " Those with `writes: true` change only a copy of the data, " \
            "and `paceline load` skips them."
        end
        [*Yaml.comment(about), "actions:", *Yaml.indent(listed)]
      end

      #: () -> Array[String]
      def example
        return [] if @draft.actions.any?(&:writes?)

        about = "An example of a write. " \
          "It changes only a copy of the data, and sends the form's token along."
        action = Action.new("write something", 1, WRITE, writes: true)
        Yaml.comment(about) + Yaml.comment_out(action.lines)
      end
    end
  end
end
