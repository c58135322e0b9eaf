# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline report`: any output, from stored runs.
    class ReportCommand < Command
      #: () -> bool
      def self.many? = true

      #: () -> Symbol
      def self.group = :runs

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "report [RUN...]", "Report on stored runs"
        thor.long_desc <<~TEXT, wrap: false
          Writes report.html into the run's folder, or prints another format. A RUN is
          a folder, a name from `paceline runs`, or `latest` (the default). Runs of one
          plan are merged; others are compared as unpaired, with a warning.

            paceline report latest
            paceline report latest --verbose
            paceline report latest --format markdown
            paceline report shard-1 shard-2 --out merged
        TEXT
        thor.option :format, enum: Report::Formats::NAMES,
          desc: "Print this format, in place of writing the HTML file"
        thor.option :out, banner: "DIR",
          desc: "The folder for the run that several make (default: " \
            "a new one under .paceline/merged)"
        thor.option :unpaired, type: :boolean, desc: "Compare the runs even if they could be merged"
      end

      #: () -> void
      def run
        names = argument.empty? ? ["latest"] : argument
        runs = names.map { |name| Run::Folder.new(Run::Collection.new.find(name)) }
        check(runs)
        run = Combination.new(runs).write(flags["out"], unpaired: !!flags["unpaired"])
        show(Report::Result.of(run))
      rescue Errno::EPIPE
        nil
      end

      private

      #: (Array[Run::Folder]) -> void
      def check(runs)
        if flags["unpaired"] && runs.uniq { |run| File.realpath(run.dir) }.size == 1
          raise InputError.new("--unpaired compares runs, and there is just one.", code: :bad_usage,
            flag: "--unpaired", remedy: "Name two.")
        end
        return unless flags["out"]&.match?(/\.html?\z/i)

        raise InputError.new("--out names a run folder, not a page.", code: :bad_value,
          flag: "--out", remedy: "Use `--format html > #{flags["out"]}`.")
      end

      #: (Report::Result) -> void
      def show(result)
        format = flags["format"] || ("text" if flags["verbose"])
        page = Report::Formats.leave_page(result) if format.nil? || flags["out"]
        return print_report(result) if format
        return $stdout.puts(page) if page

        raise Error.new("No report was written.", code: :cannot_write,
          remedy: "To put it elsewhere, use `--format html > FILE`.")
      end
    end
  end
end
