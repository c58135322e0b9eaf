# frozen_string_literal: true

module Paceline
  module Knobs
    # The interpreter: a version that a version manager has installed, or a path.
    class Ruby < Knob
      # @rbs @program: String?
      # @rbs @ruby: Sandbox::Ruby?

      #: () -> bool
      def self.for_commands? = true

      #: () -> Integer
      def stage = 1

      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.ruby = ruby
      end

      #: (Knob::facts) -> String?
      def mismatch(observed)
        return if observed["ruby_path"] == ruby.path

        "it runs on #{observed["ruby_path"]}, which is Ruby #{observed["ruby"]}. " \
          "Look for what starts another Ruby."
      end

      private

      #: () -> Sandbox::Ruby
      def ruby = (@ruby ||= Sandbox::Ruby.at(@program || Sandbox::Rubies.find(value), "/"))

      # A path names the program, or the folder that it is installed in.
      #
      #: (String, String) -> String
      def read(value, base)
        if value.empty?
          raise InputError.new("`ruby` needs a value, such as 3.4 or a path.", code: :bad_value)
        end
        return value unless value.include?("/")

        path = File.expand_path(value, base)
        places = [path, "#{path}/bin/ruby", "#{path}/ruby"]
        @program = Sandbox::Executable.first(places)
        return value if @program

        raise InputError.new("there is no Ruby at #{path}.", code: :not_found, file: path,
          remedy: "Give the path of its `ruby`.")
      end
    end
  end
end
