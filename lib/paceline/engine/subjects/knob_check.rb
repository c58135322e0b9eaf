# frozen_string_literal: true

module Paceline
  module Subjects
    # Confirms that a command's knobs took effect, from the files that one untimed run left:
    # the probe's facts from each Ruby, and the dynamic loader's log from any program.
    class KnobCheck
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
      def variables
        return {} if @program.launch.env["LD_PRELOAD"].to_s.empty?

        {"LD_DEBUG" => "libs", "LD_DEBUG_OUTPUT" => "#{@folder}/loader"}
      end

      # Returns the facts of what was running.
      #
      #: () -> Hash[String, untyped]
      def check
        rubies = Dir.glob("*.facts", base: @folder).map { |name| @program.channel.read(name) }
        @program.variant.knobs.each do |knob|
          reason = mismatch(knob, rubies)
          if reason
            raise Error.new("#{knob} had no effect on `#{@program.line.text}`: #{reason}",
              code: :knob_failed)
          end
        end
        rubies.last.to_h.slice(*SHOWN).merge({"commit" => @program.launch.commit}.compact)
      end

      private

      # A command may change folder as it likes, so the folder is not checked.
      #
      #: (Knobs::Knob, Array[Hash[String, untyped]]) -> String?
      def mismatch(knob, rubies)
        case knob
        when Knobs::Ref, Knobs::Dir then return
        when Knobs::Allocator, Knobs::Env then rubies = [loader_facts] if rubies.empty?
        end
        if rubies.empty?
          return "it started no Ruby that loads RUBYOPT and ends in the usual way. " \
            "Leave the knob out."
        end

        rubies.filter_map { |facts| knob.mismatch(facts) }.first
      end

      # What is known of a program that is not Ruby.
      #
      #: () -> Hash[String, untyped]
      def loader_facts
        log = Dir.glob("loader.*", base: @folder).map do |name|
          TextFile.peek(File.join(@folder, name))
        end
        libraries = log.join.scan(/calling init: (.+)/).flatten.uniq
        {"env" => @program.launch.env, "libraries" => libraries}
      end
    end
  end
end
