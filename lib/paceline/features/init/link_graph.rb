# frozen_string_literal: true

module Paceline
  module Init
    # Says how often a visitor sees each kind of page, if they start at the root and follow links.
    class LinkGraph
      # After each page, this share of visitors starts again.
      RESTART = 0.15
      CLICKS = 20
      NONE = {} #: Hash[String, Float]
      NONE.freeze

      # @rbs @root: String
      # @rbs @appeals: Hash[String, Hash[String, Float]]

      #: (String) -> void
      def initialize(root)
        @root = root
        @appeals = {}
      end

      # Records a page of the kind `from`, and the appeal of each kind that it links to.
      #
      #: (String, Hash[String, Float]) -> void
      def add(from, appeals)
        known = @appeals.fetch(from, NONE)
        @appeals[from] = known.merge(appeals) { |_, before, more| before + more }
      end

      # Each kind's share of all views, the most seen first.
      #
      #: () -> Hash[String, Float]
      def views
        views = {@root => 1.0}
        CLICKS.times { views = click(views) }
        views.sort_by { |kind, share| [-share, kind] }.to_h
      end

      private

      #: (Hash[String, Float]) -> Hash[String, Float]
      def click(views)
        after = {@root => RESTART}
        views.each do |from, share|
          appeals = @appeals.fetch(from, NONE)
          total = appeals.values.sum(0.0) #: Float
          per_appeal = share * (1 - RESTART) / total
          appeals.each { |to, appeal| after[to] = after.fetch(to, 0.0) + appeal * per_appeal }
        end
        after
      end
    end
  end
end
