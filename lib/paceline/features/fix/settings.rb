# frozen_string_literal: true

module Paceline
  module Fix
    # Proposes changes to the app's config files: for the audit's settings, and for those of `tune`.
    class Settings
      # By the subject of a finding.
      UNPROVABLE = {
        "eager_load" => "It shows in first requests and in memory, not in warm requests.",
        "pool" => "Paceline raises the pool for every variant, so it cannot time the change.",
        "cache" => "What may be cached, and where, is for you to decide.",
        "jit" => "Ruby before 3.3 starts YJIT only by a flag, or the app has its own switch."
      }.freeze #: Hash[String, String]

      YJIT = "Rails.application.config.after_initialize do\n" \
        "  RubyVM::YJIT.enable if defined?(RubyVM::YJIT.enable)\nend\n"
      YJIT_SINCE = Gem::Version.new("3.3") #: Gem::Version
      MEMORY = "It changes how much memory the app needs. Check that against your servers."

      # @rbs @checkout: Checkout
      # @rbs @rails_env: String
      # @rbs @ruby: String

      # `ruby` is the version that the app runs on.
      #
      #: (Checkout, String, String) -> void
      def initialize(checkout, rails_env, ruby)
        @checkout = checkout
        @rails_env = rails_env
        @ruby = ruby
      end

      #: (Audit::Finding) -> Proposal
      def proposal(finding)
        subject = finding.subject.to_s
        return yjit([finding]) if subject == "jit" && yjit_from_code?
        raise Unsafe, UNPROVABLE.fetch(subject) if UNPROVABLE.key?(subject)

        writer = Writers::Setting.new(config_file)
        name, value = assignment(subject, writer)
        Proposal.new(title: "Set #{name} to #{value}", findings: [finding],
          edits: writer.edits(name, value), caveats: [], broad: true)
      end

      # The proposals for the knobs that `tune` recommends, and the knobs that no file can set.
      #
      #: (Hash[String, String]) -> [Array[Proposal], Hash[String, String]]
      def tuned(knobs)
        server = puma(knobs)
        jit = yjit([]) if knobs["jit"] == "yjit" && yjit_from_code?
        rest = server ? knobs.except(*Tune::Change::SERVER_KNOBS) : knobs
        rest = rest.except("jit") if jit
        [[server, jit].compact, rest]
      end

      private

      #: (String, Writers::Setting) -> [String, String]
      def assignment(subject, writer)
        return ["config.log_level", ":info"] if subject == "log_level"
        return ["config.enable_reloading", "false"] if writer.sets?("config.enable_reloading")

        ["config.cache_classes", "true"]
      end

      # config/application.rb is for every environment, so it is the second choice.
      #
      #: () -> Source
      def config_file
        if %w[development test].include?(@rails_env)
          raise Unsafe, "The setting is right for the #{@rails_env} environment."
        end

        @checkout.find("config/environments/#{@rails_env}.rb") ||
          @checkout.fetch("config/application.rb")
      end

      #: () -> bool
      def yjit_from_code?
        Gem::Version.new(@ruby).release >= YJIT_SINCE && @checkout.glob("config/**/*yjit*").empty?
      end

      #: (Array[Audit::Finding]) -> Proposal
      def yjit(findings)
        edit = Source.new("config/initializers/enable_yjit.rb", nil).insert(0, YJIT)
        Proposal.new(title: "Enable YJIT", findings: findings, edits: [edit], caveats: [MEMORY],
          broad: true)
      end

      # Puma reads the file of its environment, if there is one, in place of config/puma.rb.
      #
      #: (Hash[String, String]) -> Proposal?
      def puma(knobs)
        lines = Tune::Snippets.new(knobs, {}, "puma").to_h["config/puma.rb"].to_s.lines(chomp: true)
        source = @checkout.find("config/puma/#{@rails_env}.rb") || @checkout.find("config/puma.rb")
        edits = source ? Writers::Puma.new(source).edits(lines) : [] #: Array[Edit]
        return if edits.empty?

        Proposal.new(title: "Configure Puma: #{lines.join("; ")}", findings: [], edits: edits,
          caveats: [MEMORY], broad: true)
      rescue Unsafe
        nil
      end
    end
  end
end
