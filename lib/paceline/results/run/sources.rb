# frozen_string_literal: true

require "digest"
require "json"

module Paceline
  module Run
    # The commits, files, Rubies and scenario values that a run used.
    # Rounds belong together only while these stay the same.
    class Sources
      # The code and the Ruby of one variant.
      class Code < Record
        def commit = raw("commit") #: String?
        def ruby = raw("ruby") #: String?

        # A digest of the working tree, for a variant that is not a commit.
        def files = raw("files") #: String?
      end

      # The sources as run.json holds them.
      class Stored < Record
        def variants = Code.list(raw("variants")) #: Array[Code]
        def seal = raw("masked") #: Seal::seal?

        # Digests of the scenario, and of the files that commands name.
        def scenario = raw("scenario") #: String?
        def named = raw("named") #: String?
      end

      # @rbs @plan: Plan::Experiment
      # @rbs @subjects: Array[untyped]
      # @rbs @trees: Hash[String, String?]

      #: (Plan::Experiment, Array[untyped]) -> void
      def initialize(plan, subjects)
        @plan = plan
        @subjects = subjects
        @trees = Hash.new { |trees, dir| trees[dir] = Tree.new(dir).digest }
      end

      #: () -> Record::json
      def to_h
        launched = @subjects.select { |subject| subject.respond_to?(:launch) }
        variants = launched.map { |subject| variant(subject.launch) }
        sealed = {"masked" => Seal.of(@plan.masked.to_a)}.compact
        {"scenario" => scenario, "named" => named, "variants" => variants}.merge(sealed)
      end

      private

      #: (Sandbox::Launch) -> Hash[String, String?]
      def variant(launch)
        {"commit" => launch.commit, "files" => (@trees[launch.dir] unless launch.commit),
         "ruby" => (launch.ruby.version if @plan.app?)}
      end

      # A digest of the scripts and programs that the commands name.
      # Other files are left out, because a command may write them.
      #
      #: () -> String?
      def named
        plan = @plan
        return unless plan.is_a?(Plan::Commands)
        return if plan.variants.any? { |variant| variant.knobs.any?(Knobs::Ref) }

        words = plan.commands.flat_map { |line| line.text.split(/[\s'"<>|;&=]+/) }
        files = words.map { |word| File.absolute_path(word, plan.dir) }.select { File.file?(_1) }
        code = files.select do |path|
          path.match?(Tree::SOURCE) || (File.executable?(path) && !plan.build)
        end
        Digest::SHA256.hexdigest(code.map { |path| Tree.file(path) }.join)[0, 16]
      end

      #: () -> String?
      def scenario
        node = @plan.keys["scenario"] if @plan.app?
        node && Digest::SHA256.hexdigest(JSON.generate(plain(node)))[0, 16]
      end

      # A value that names a file, such as a table or an upload, stands for its content.
      # A password is masked first, because a digest would let it be guessed.
      #
      #: (Plan::Node) -> untyped
      def plain(node)
        if node.map?
          return node.entries.to_h { |key, value| [key, Secrets.name?(key) ? nil : plain(value)] }
        end
        return node.items.map { |item| plain(item) } if node.list?

        path = File.absolute_path(node.text.delete("\0"), File.dirname(node.path))
        File.file?(path) ? Tree.file(path) : @plan.secrets.scrub(node.text)
      end
    end
  end
end
