# frozen_string_literal: true

module Paceline
  module Subjects
    # Confirms that a command's knobs took effect, from what one untimed run left
    # behind: the probe's facts from each Ruby, and the loader's from any program.
    class Confirmation
      SHOWN = %w[ruby ruby_description ruby_flags jit allocator].freeze #: Array[String]

      # @rbs @program: Program
      # @rbs @folder: String

      #: (Program) -> void
      def initialize(program)
        @program = program
        @folder = program.channel.folder
      end

      # With these, glibc's loader lists the libraries that it starts.
      #
      #: () -> Hash[String, String]
      def variables = @program.launch.env["LD_PRELOAD"].to_s.empty? ? {} : {"LD_DEBUG" => "libs", "LD_DEBUG_OUTPUT" => "#{@folder}/loader"}

      # What was running.
      #
      #: () -> Hash[String, untyped]
      def check
        rubies = Dir.glob("*.facts", base: @folder).map { |name| @program.channel.read(name) }
        @program.variant.knobs.each do |knob|
          reason = mismatch(knob, rubies)
          raise Error, "#{knob} had no effect on `#{@program.line.text}`: #{reason}" if reason
        end
        rubies.last.to_h.slice(*SHOWN).merge({"commit" => @program.launch.commit}.compact)
      end

      private

      # A command may change folder as it likes, so the folder is not checked.
      #
      #: (Knobs::Knob, Array[Hash[String, untyped]]) -> String?
      def mismatch(knob, rubies)
        case knob
        when Knobs::Ref, Knobs::Dir then nil
        when Knobs::Allocator, Knobs::Env then (rubies.empty? ? [other] : rubies).filter_map { |facts| knob.mismatch(facts) }.first
        else
          return "it started no Ruby that loads RUBYOPT and ends in the usual way. Leave the knob out." if rubies.empty?

          rubies.filter_map { |facts| knob.mismatch(facts) }.first
        end
      end

      #: () -> Hash[String, untyped]
      def other
        said = Dir.glob("loader.*", base: @folder).map { |name| TextFile.peek(File.join(@folder, name)) }.join
        {"env" => @program.launch.env, "libraries" => said.scan(/calling init: (.+)/).flatten.uniq}
      end
    end
  end
end
