# frozen_string_literal: true

module Paceline
  module Knobs
    # Another version of a gem, or a folder with its source.
    class Gem < Knob
      # @rbs @path: String?

      #: () -> bool
      def self.family? = true

      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.pins[gem_name] = @path || requirement
      end

      #: (Knob::facts) -> String?
      def mismatch(observed)
        version, path = observed.fetch("gems")[gem_name]
        return "#{gem_name} is not in its bundle. Check the gem's name." unless version
        return if @path ? "#{path}/".include?("#{@path}/") : wanted?(version)

        "it has #{gem_name} #{version} from #{path}. Look for what loads that one."
      end

      private

      #: () -> String
      def gem_name = name.delete_prefix("gem.")

      #: (String) -> bool
      def wanted?(version)
        ::Gem::Requirement.new(requirement).satisfied_by?(::Gem::Version.new(version))
      end

      # 7.2 means the newest 7.2.x.
      #
      #: () -> String
      def requirement = value.match?(/\A\d+(\.\d+)?\z/) ? "~> #{value}.0" : value

      #: (String, String) -> String
      def read(value, base)
        unless gem_name.match?(/\A\w[\w.-]*\z/)
          raise InputError.new("`#{name}` names no gem.", code: :bad_value,
            remedy: "Write it like gem.rails.")
        end
        return value if value.match?(/\A\d+(\.\w+)*\z/)

        path = File.expand_path(value, base)
        if value.empty? || ::Dir.glob("{,*/}*.gemspec", base: path).empty?
          raise InputError.new("`#{value}` is neither a version such as 7.2.4 nor a folder with " \
            "a gemspec.", code: :bad_value)
        end

        @path = File.realpath(path)
        value
      end
    end
  end
end
