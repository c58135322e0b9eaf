# frozen_string_literal: true

require "set"

module Paceline
  module Init
    module Log
      # Says which route a path belongs to: one of the app's, or else one that is
      # guessed from the path's shape.
      class Router
        FORMAT = /\.(?:json|xml|html|csv|atom|rss|pdf|txt|ics|md|turbo_stream)\z/
        ID = /\A(?:\d+(?:-|\z)|\h{8}-\h{4}-|(?=\D*\d)\h{12,}\z)/

        # If more names than this follow one prefix, they are values, as in /users/NAME.
        # The top level of an app may have many more fixed names.
        NAMES = 20
        TOP_NAMES = 100
        FIXED = %w[new edit search].freeze #: Array[String]
        PREFIXES = 1000
        DEPTH = 8

        # @rbs @routes: Hash[String, Route]
        # @rbs @by_start: Hash[String, Array[Route]]
        # @rbs @open: Array[Route]
        # @rbs @value_prefixes: Set[String]

        #: (Array[Route]) -> void
        def initialize(routes)
          @routes = routes.reverse.to_h { |route| [route.spec, route] }
          @open = routes.select { |route| start(route.spec).match?(Route::PARAMETER) }
          groups = routes.group_by { |route| start(route.spec) }
          @by_start = groups.transform_values { |same| routes & (same + @open) }
          @value_prefixes = Set.new
        end

        # The route's spec, with the path's format if it has one.
        #
        #: (String) -> String
        def spec(path)
          format = path[FORMAT] if path.include?(".")
          bare = format ? path.delete_suffix(format) : path
          return "#{shape(bare)}#{format}" if @routes.empty?

          routes = @by_start.fetch(start(bare), @open)
          found = routes.find { |route| route.match?(bare) }
          found ? "#{found.spec}#{format}" : "#{shape(bare)}#{format}"
        end

        # The app's own route of that spec.
        #
        #: (String) -> Route?
        def route(spec) = @routes[spec.sub(FORMAT, "")]

        # Finds the places where these specs hold values, and gives each its new spec.
        #
        #: (Array[String]) -> Hash[String, String]
        def learn(specs)
          renamed = specs.to_h { |spec| [spec, spec] }
          guessed = specs.reject { |spec| route(spec) }
          (1..DEPTH).each do |depth|
            next unless find_value_prefixes(renamed.values_at(*guessed).compact, depth)

            guessed.each do |spec|
              renamed[spec] = "#{shape(renamed.fetch(spec).sub(FORMAT, ""))}#{spec[FORMAT]}"
            end
          end
          renamed
        end

        private

        #: (String) -> String
        def start(path) = path[1, (path.index("/", 1) || path.size) - 1].to_s

        #: (String) -> String
        def shape(path)
          return path if path == "/"

          spec = +""
          path.split("/", -1).drop(1).each do |segment|
            spec << (value?(spec, segment) ? "/:id" : "/#{segment}")
          end
          spec
        end

        #: (String, String) -> bool
        def value?(prefix, segment)
          return true if segment.match?(ID)

          @value_prefixes.include?(prefix) && !segment.empty? && !FIXED.include?(segment)
        end

        # Returns true if it found a prefix that values follow.
        #
        #: (Array[String], Integer) -> bool
        def find_value_prefixes(specs, depth)
          limit = (depth == 1) ? TOP_NAMES : NAMES
          paths = specs.map { |spec| spec.sub(FORMAT, "").split("/") }.select { _1.size > depth }
          by_prefix = paths.group_by { |segments| segments.first(depth).join("/") }
          crowded = by_prefix.select { |_, same| same.uniq { |path| path[depth] }.size > limit }
          @value_prefixes.merge(crowded.keys.first(PREFIXES - @value_prefixes.size))
          crowded.any?
        end
      end
    end
  end
end
