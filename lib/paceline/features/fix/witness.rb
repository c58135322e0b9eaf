# frozen_string_literal: true

module Paceline
  module Fix
    # A counter that also keeps what each request answered and wrote, and which lines of the
    # app's patch it ran.
    class Witness < Diff::Counter
      # The endpoint under which the effects of the sign-in are kept.
      SIGN_IN = -1

      # By the index of each step.
      attr_reader :sights #: Hash[Integer, Array[Sight]]

      # By endpoint, then by file.
      attr_reader :lines_run #: Hash[Integer, Hash[String, Array[Integer]]]

      # By file.
      attr_reader :lines_at_boot #: Hash[String, Array[Integer]]

      # By file, for those that were loaded.
      attr_reader :lines_with_code #: Hash[String, Array[Integer]]

      #: (Subjects::App, Plan::Settings) -> void
      def initialize(app, settings)
        super(app, settings, [])
        @sights = {}
        @lines_run = {}
        @lines_at_boot = {}
        @lines_with_code = {}
      end

      private

      #: () -> Array[String]
      def probe_parts = super + %w[effects changed_lines]

      #: () -> Sandbox::Channel::message
      def probe_settings
        files = launch.patch&.files.to_a
        {"patched_files" => files.map { |path| File.join(subject.box.root, path) }}
      end

      #: () -> void
      def boot
        super
        sights[SIGN_IN] = [Sight.new(SIGN_IN, nil, effects)]
        note_lines(lines_at_boot)
      end

      #: (Diff::Request, Load::Sample, Load::Exchange) -> void
      def record(request, sample, exchange)
        super
        (sights[walks.size] ||= []) << Sight.new(sample.endpoint, exchange.response, effects)
        note_lines(lines_run[sample.endpoint] ||= {})
      end

      #: () -> Array[[String, Array[String]]]
      def effects = ask("effects").flat_map { |answer| answer.fetch("effects") }

      #: (Hash[String, Array[Integer]]) -> void
      def note_lines(run)
        ask("changed_lines").each do |answer|
          add_lines(run, answer.fetch("run"))
          add_lines(lines_with_code, answer.fetch("code"))
        end
      end

      #: (Hash[String, Array[Integer]], Array[[String, Array[Integer]]]) -> void
      def add_lines(files, found)
        found.each do |path, lines|
          file = Utf8.from(path).delete_prefix("#{subject.box.root}/")
          files[file] = files[file].to_a | lines
        end
      end
    end
  end
end
