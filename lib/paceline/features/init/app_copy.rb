# frozen_string_literal: true

module Paceline
  module Init
    # A sandboxed copy of the app. It is prepared once, and booted for each draft to test.
    class AppCopy < Subjects::AppWorkshop
      SEED = "bin/rails db:seed"
      RECORDS = 50

      # Raised when the app's seeds fail, and may have left half their data.
      class BadSeeds < Error; end

      # @rbs @dir: String
      # @rbs @config_dir: String
      # @rbs @draft: Draft
      # @rbs @session: Session
      # @rbs @facts: AppFacts?
      # @rbs @user_lookups: Array[UserLookup]?
      # @rbs @routes: Array[Route]?

      # `config_dir` is where the draft will be saved.
      #
      #: (String, String, Draft, Experiment::Progress, ?seed: bool) { (AppCopy) -> void } -> void
      def self.open(dir, config_dir, draft, progress, seed: true, &block)
        Session.new(progress: progress).run do |session|
          app = new(dir, config_dir, draft, session)
          app.prepare(seed)
          yield app
        end
      rescue BadSeeds
        draft.notes << "The app has no data, and `#{SEED}` failed on a copy. " \
          "Fill it with `setup:`, and run this again with --force."
        self.open(dir, config_dir, draft, progress, seed: false, &block)
      end

      #: (String, String, Draft, Session) -> void
      def initialize(dir, config_dir, draft, session)
        @draft = draft
        @session = session
        @dir = dir
        @config_dir = config_dir
        super(read(Draft.new(draft.keys)), session.workspace, session.progress)
      end

      # An app with no data gets its seeds, and the draft gets a `setup:` that does the same.
      #
      #: (bool) -> void
      def prepare(seed)
        empty = copy.notes.assoc("empty_database")
        run_seeds if empty && seed && seeds?
        notes = copy.notes
        notes -= [empty] if !seed || seeds?
        @draft.notes.concat(notes.map(&:last))
      end

      # The routes that take GET.
      #
      #: () -> Array[Route]
      def routes = (@routes ||= all_routes.select { |route| route.accepts?("GET") })

      #: () -> Array[Route]
      def all_routes = facts.routes.map { |route| Route.new(route.spec, route) }

      #: () -> Array[UserLookup]
      def user_lookups = (@user_lookups ||= UserLookups.new(@dir).to_a)

      #: () -> Array[AppFacts::Account]
      def accounts = facts.accounts

      # Boots the app with the draft's sign-in, for the length of the block.
      #
      #: [T] () { (PageTester) -> T } -> T
      def boot
        @plan = read(@draft)
        plan.secrets.add(@secret)
        folder = File.join(workspace.dir, "v01")
        subject = Subjects::App.new(plan.variants.fetch(0), subjects.fetch(0).launch, self, folder)
        subject.prepare
        progress.step("Booting the app")
        subject.start(Experiment::Round::Key.new(1, 1, :diagnostic)) {}
        yield PageTester.new(subject, plan)
      ensure
        subject&.stop
      end

      private

      #: () -> Subjects::AppTemplate
      def copy = template(subjects.fetch(0).launch)

      #: () -> AppFacts
      def facts
        @facts ||= begin
          models = user_lookups.map(&:model).uniq
          AppFacts.new(copy.inquire("Reading the app's routes", "routes", RECORDS.to_s, *models))
        end
      end

      #: () -> Hash[String, String]
      def environment = super.merge("PACELINE_CONFIG_DIR" => @config_dir)

      # A draft goes through the same reader as the file will.
      #
      #: (Draft) -> Plan::Experiment
      def read(draft)
        path = File.join(@session.workspace.dir, "paceline.yml")
        File.binwrite(path, Document.new(draft).to_s)
        @session.use_plan(Plan::Experiment.single(@dir, config: path))
        @session.plan
      end

      #: () -> bool
      def seeds?
        seeds = File.join(@dir, "db/seeds.rb")
        File.executable?(File.join(@dir, "bin/rails")) && TextFile.peek(seeds).match?(/^\s*[^#\s]/)
      end

      #: () -> void
      def run_seeds
        copy.inquire("Running `#{SEED}` on the copy", "tasks", "db:seed")
        @draft.keys["setup"] = SEED
      rescue Error => error
        raise BadSeeds.new(error.message, code: :setup_failed)
      end
    end
  end
end
