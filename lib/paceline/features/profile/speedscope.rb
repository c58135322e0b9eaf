# frozen_string_literal: true

require "json"

module Paceline
  module Profile
    # A profile for speedscope: the whole, and then each endpoint. It is written as
    # events, whose number grows with the call tree and not with its depth.
    class Speedscope
      # @rbs @result: Result
      # @rbs @model: Model

      #: (Result) -> void
      def initialize(result)
        @result = result
        @model = result.capture.model
      end

      #: () -> String
      def to_s
        groups = @model.samples.group_by(&:endpoint)
        groups.clear if groups.size == 1
        parts = groups.map do |endpoint, samples|
          profile(@result.endpoint(endpoint), Tree.new(@model, samples))
        end
        frames = @model.frames.map { |frame| frame.to_h.except("origin").compact }
        JSON.generate({
          "$schema" => "https://www.speedscope.app/file-format-schema.json",
          "exporter" => "Paceline #{VERSION}", "name" => @result.names.fetch(0),
          "activeProfileIndex" => 0, "shared" => {"frames" => frames},
          "profiles" => [profile("all", @result.summary.tree), *parts]
        })
      end

      private

      #: (String, Tree) -> Run::Record::json
      def profile(name, tree)
        timed = @result.options.time?
        events = [] #: Array[Run::Record::json]
        at = 0.0
        tree.walk do |node, entering|
          type = entering ? "O" : "C"
          events << {"type" => type, "frame" => tree.funcs.fetch(node), "at" => at.round}
          at += tree.own.fetch(node) * (timed ? 1000 : 1) if entering
        end
        {"type" => "evented", "name" => name, "unit" => timed ? "microseconds" : "none",
         "startValue" => 0, "endValue" => at.round, "events" => events}
      end
    end
  end
end
