# frozen_string_literal: true

module Paceline
  module Fix
    # Proposes one migration for each table that lacks an index.
    class Indexes
      MIGRATIONS = "db/migrate/**/[0-9]*_*.rb"
      CAVEAT = "The index was built on a copy of this data. On a larger table that takes longer, " \
        "and each write to the table costs a little more."
      STRUCTURE = "The patch does not change db/structure.sql. Run `bin/rails db:migrate` for that."

      # @rbs @checkout: Checkout
      # @rbs @rails: String
      # @rbs @engine: Symbol?
      # @rbs @versions: Array[String]

      # `rails` is the app's version of Rails, and `engine` that of its own database.
      #
      #: (Checkout, String, Symbol?) -> void
      def initialize(checkout, rails, engine)
        @engine = engine
        @checkout = checkout
        @rails = rails[/\A\d+\.\d+/].to_s
        @versions = checkout.glob(MIGRATIONS).map { |path| File.basename(path)[/\A\d+/].to_s }
      end

      # `facts` are what the probe told of the findings, which are all about one table.
      #
      #: (Array[Audit::Finding], Array[Run::Record::json]) -> Proposal
      def proposal(findings, facts)
        unless facts.all? { |fact| fact.fetch("primary") }
          raise Unsafe, "The table is not in the app's primary database."
        end

        writer = Writers::Index.new(facts.fetch(0).fetch("table"),
          facts.map { _1.fetch("columns") }, @checkout.find(Writers::Index::SCHEMA))
        @versions << Writers::Index.next_version(@versions, Time.now)
        edits = writer.edits(version: @versions.fetch(-1), rails: @rails, latest: latest,
          concurrent: @engine == :postgresql)
        caveats = [CAVEAT, (STRUCTURE if @checkout.glob("db/structure.sql").any?)].compact
        Proposal.new(title: writer.title, findings: findings, edits: edits, caveats: caveats)
      end

      private

      #: () -> String
      def latest
        path = @checkout.glob(MIGRATIONS).last
        path ? TextFile.peek(File.join(@checkout.dir, path)) : ""
      end
    end
  end
end
