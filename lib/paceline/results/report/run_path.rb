# frozen_string_literal: true

require "shellwords"

module Paceline
  module Report
    # The shortest ways to name a run from the user's folder.
    class RunPath
      # @rbs @run: Run::Folder

      #: (Run::Folder) -> void
      def initialize(run)
        @run = run
      end

      #: () -> String
      def to_s = of(".")

      # A file in the run's folder.
      #
      #: (String) -> String
      def of(file)
        path = File.absolute_path(file, @run.dir)
        moved? ? path : path.delete_prefix("#{Dir.pwd}/").sub(/\A-/, "./-")
      end

      # As an argument of `paceline report` or `paceline resume`.
      #
      #: () -> String
      def word
        name = to_s.delete_prefix("#{Run::Writer::HOME}/")
        (finds_it?(name) ? name : to_s).shellescape
      end

      private

      # A name also finds the runs whose names start with it.
      #
      #: (String) -> bool
      def finds_it?(name)
        name.match?(/\A\d[\w-]+\z/) && Dir.glob("#{name}*", base: Run::Writer::HOME).one?
      end

      # `paceline resume` works in the folder where the run began, which may not be the shell's.
      #
      #: () -> bool
      def moved? = @run.head.resumed_at.any? && !File.identical?(ENV.fetch("PWD", ""), ".")
    end
  end
end
