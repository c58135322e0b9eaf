# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline demo`: a comparison on the bundled forum.
    class DemoCommand < Command
      BUDGET = "4m"

      #: () -> Symbol
      def self.group = :everyday

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "demo", "Compare two variants of the bundled forum"
        thor.long_desc <<~TEXT, wrap: false
          Compares the JIT off and on, or two log levels on a Ruby without YJIT, within
          #{BUDGET}. The first run installs the forum's gems into Paceline's cache.

            paceline demo
            paceline demo --vary allocator=glibc,jemalloc
        TEXT
        Flags.variants(thor)
        Flags.set(thor)
        Flags.unconfined(thor)
        Flags.settings(thor, Plan::Setting::ALL.map(&:name), "budget" => BUDGET)
        Flags.output(thor)
      end

      #: () -> void
      def run
        if argument
          raise InputError.new("The demo runs on the bundled forum.", code: :bad_usage,
            remedy: "For your own app, use `paceline compare #{argument}`.")
        end

        defaults = {"budget" => BUDGET, "install_gems" => true} #: Hash[String, untyped]
        defaults["vary"] = [usual_knob] unless flags["vary"] || flags["variant"]
        CompareCommand.new(Suite::Forum::DIR, defaults.merge(flags), invocation, output).run
      end

      private

      #: () -> String
      def usual_knob
        ruby = Sandbox::Ruby.at("ruby", Suite::Forum::DIR)
        ruby.jits.include?("yjit") ? "jit=off,yjit" : "env.RAILS_LOG_LEVEL=debug,warn"
      end
    end
  end
end
