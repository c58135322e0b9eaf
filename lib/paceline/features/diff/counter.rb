# frozen_string_literal: true

module Paceline
  module Diff
    # One side of a counting: an app that takes steps, and keeps what each request counted.
    class Counter < Experiment::Instrument #[Subjects::App]
      # For each step so far: its requests, by endpoint.
      attr_reader :walks #: Array[Hash[Integer, Request]]

      # The requests that were sent, and those that failed.
      attr_reader :sent #: Integer
      attr_reader :failures #: Array[Load::Sample]

      # @rbs @settings: Plan::Settings
      # @rbs @running: bool
      # @rbs @overhead: Integer
      # @rbs @changed_files: Array[String]

      # It notes which requests run one of the `changed_files`.
      #
      #: (Subjects::App, Plan::Settings, Array[String]) -> void
      def initialize(app, settings, changed_files)
        super(app)
        @changed_files = changed_files
        @settings = Plan::Settings.new(seed: settings.seed, timeout: settings.timeout)
        @walks = []
        @sent = 0
        @failures = []
        @running = false
      end

      # Takes the steps that it has not taken yet, unless the deadline passes.
      # The first call boots the app.
      #
      #: (Array[Step], Float) -> void
      def catch_up(steps, deadline)
        boot unless @running
        steps.drop(walks.size).each do |step|
          break if Clock.now > deadline

          walks << walk(step)
        end
        subject.disconnect
      end

      private

      #: () -> Array[String]
      def probe_parts = @changed_files.empty? ? %w[counts] : %w[counts changed_code]

      #: () -> Sandbox::Channel::message
      def probe_settings
        {"changed_files" => @changed_files.map { |path| File.join(subject.box.root, path) }}
      end

      #: () -> void
      def boot
        start(Experiment::Round::Key.new(0, @settings.seed, :diagnostic, @settings)) { nil }
        @running = true
        @overhead = Array.new(2) { overhead }.last.to_i
      end

      # Asking the probe allocates too, the same amount each time.
      #
      #: () -> Integer
      def overhead
        reset(0)
        ask("counts").sum { |answer| answer.dig("totals", "allocations") }
      end

      #: (Integer) -> void
      def reset(seed)
        settle(0.0)
        ask("reset_counts", seed % (1 << 30))
      end

      # All requests go to one worker, so that only one has to be warmed up.
      #
      #: (Step) -> Hash[Integer, Request]
      def walk(step)
        requests = {} #: Hash[Integer, Request]
        seed = Seed.derive(@settings.seed, "counts", step.draw, step.action.name)
        reset(Seed.derive(seed, walks.size))
        subject.walk(step.action, seed, worker: 0) do |sample, exchange|
          record(requests[sample.endpoint] ||= Request.new, sample, exchange)
          reset(Seed.derive(seed, walks.size, requests.size))
        end
        requests
      end

      # A request that times out is not tried again, as that would take as long each time.
      #
      #: (Request, Load::Sample, Load::Exchange) -> void
      def record(request, sample, exchange)
        raise FailedRequests.new(name, 1, sample.complaint.to_s) if sample.failure == :timeout

        settle(0.0)
        ask("counts").each { |answer| request.add_counts(answer) }
        request.amounts["allocations"] = [request.amounts["allocations"] - @overhead, 0].max
        sample.server_note = sample.server_note&.gsub("#{subject.box.root}/", "")
        request.add_response(sample, sample.ok? ? body(exchange) : "")
        @sent += 1
        failures << sample unless sample.ok?
      end

      # The body without what belongs to this boot only: its folder and its process ids.
      #
      #: (Load::Exchange) -> String
      def body(exchange)
        own = /#{Regexp.escape(File.basename(subject.box.dir))}|\b(?:#{pids.join("|")})\b/n
        exchange.response&.body.to_s.b.gsub(own, Experiment::Page::MASK)
      end
    end
  end
end
