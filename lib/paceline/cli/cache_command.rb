# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline cache`: shows or clears what Paceline keeps between commands.
    class CacheCommand < Command
      #: () -> Symbol
      def self.group = :setup

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "cache [clear]", "Show or clear what is kept between commands"
        thor.long_desc <<~TEXT, wrap: false
          Shows the size of Paceline's cache. `clear` removes the prepared apps with
          their data, so that the next command prepares the app again.
          PACELINE_CACHE_SIZE limits them (default: 5GB; 0 keeps none).

            paceline cache
            paceline cache clear --all
        TEXT
        thor.option :all, type: :boolean, desc: "Clear the installed gems and packages too"
      end

      #: () -> void
      def run
        unless [nil, "clear"].include?(argument)
          raise InputError.new("`paceline cache` has no action `#{argument}`.", code: :bad_usage,
            remedy: "Run `paceline cache` or `paceline cache clear`.")
        end

        contents = Cache::Contents.new
        contents.clear(all: !!flags["all"]) if argument
        json? ? print_json(contents.to_h) : $stdout.puts(contents.lines)
      end
    end
  end
end
