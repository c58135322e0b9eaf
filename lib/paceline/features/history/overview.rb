# frozen_string_literal: true

require "json"

module Paceline
  module History
    # Puts a store's timeline into a run folder, where the report finds it.
    class Overview
      attr_reader :store #: Store

      # @rbs @dir: String
      # @rbs @metric: String?

      # `dir` is a folder in the repository. The default metric is that of the last entry.
      #
      #: (Store, String, ?metric: String?) -> void
      def initialize(store, dir, metric: nil)
        @store = store
        @dir = dir
        @metric = metric
      end

      #: () -> Sandbox::Repository
      def repository = Sandbox::Repository.new(@dir)

      # A run that only shows the store: the commits of `range`, or all up to HEAD.
      #
      #: (Session, String?) -> void
      def run(session, range)
        line = range ? Commit.range(repository, range) : commits_up_to("HEAD")
        found = timeline(session, line, partial: !range.nil?)
        session.begin("history", session.plan.to_h)
        write(session, found)
      end

      # Adds the timeline up to `ref` to a run that has begun.
      #
      #: (Session, String) -> void
      def add(session, ref) = write(session, timeline(session, commits_up_to(ref), partial: false))

      private

      # Nil without a complete clone. The store alone then gives the order of the commits.
      #
      #: (String) -> Array[Commit]?
      def commits_up_to(ref) = (Commit.range(repository, ref) if whole_clone?)

      #: () -> bool
      def whole_clone?
        !repository.shallow? && !repository.commit?("HEAD").nil?
      rescue InputError
        false
      end

      #: (Session, Array[Commit]?, partial: bool) -> Run::Record::json
      def timeline(session, line, partial:)
        metric = @metric || store.entries.last&.metric
        Timeline.new(store, line, partial: partial).to_h(metric || session.plan.settings.metric)
      end

      #: (Session, Run::Record::json) -> void
      def write(session, timeline)
        File.write(File.join(session.writer.dir, StoredTimeline::FILE), JSON.generate(timeline))
      end
    end
  end
end
