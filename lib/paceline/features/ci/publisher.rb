# frozen_string_literal: true

require "fileutils"

module Paceline
  module Ci
    # Sends a job's outcome to its readers. A failed delivery is only a warning.
    class Publisher
      # @rbs @service: Service
      # @rbs @comment: bool
      # @rbs @label: String?
      # @rbs @always: bool
      # @rbs @reports: String?
      # @rbs @secrets: Secrets
      # @rbs @webhook: String

      # With `always`, the webhook is also called when the gate passes.
      # `reports` is a folder for a copy of the reports.
      #
      #: (Service, Hash[String, String], ?comment: bool, ?label: String?, ?always: bool,
      #    ?reports: String?) -> void
      def initialize(service, env, comment: false, label: nil, always: false, reports: nil)
        @service = service
        @comment = comment
        @label = label
        @always = always
        @reports = reports
        @webhook = env[Webhook::VARIABLE].to_s.strip
        @secrets = Secrets.new(env)
        conceal(@secrets)
      end

      # The app has the job's environment, and may log it.
      #
      #: (Secrets) -> void
      def conceal(secrets)
        secrets.add(@webhook)
        secrets.add(@webhook[%r{//[^/]+(/.{8,})}, 1].to_s)
      end

      #: (String) -> String
      def scrub(text) = @secrets.scrub(text)

      #: (Report::Result?, String?) -> JobOutcome
      def outcome(result, error) = JobOutcome.new(result, error && scrub(error), @label)

      # Returns a message for each notification that failed.
      #
      #: (Report::Result?, String?) -> Array[String]
      def notify(result, error)
        outcome = outcome(result, error)
        link = @service.job_url
        comment = attempt("The comment was not written") do
          markdown = "#{outcome.markdown}#{"\n[The job](#{link})\n" if link}"
          @service.comments&.create_or_update("#{@service.job} #{@label}", markdown) if @comment
        end
        due = !@webhook.empty? && (@always || !outcome.passes?)
        webhook = attempt("The webhook was not called") do
          Webhook.new(@webhook).post([*outcome.lines, link].compact) if due
        end
        [comment, webhook].compact
      end

      # Writes the files into the run's folder and the user's, and adds to the job's summary.
      # Returns a message for what failed.
      #
      #: (JobOutcome, String?) -> Array[String]
      def write_reports(outcome, run_dir)
        files = {"summary.md" => outcome.markdown, "junit.xml" => Junit.new(outcome).to_s}
        page = run_dir && File.join(run_dir, "report.html")
        failures = [run_dir, @reports].compact.map do |dir|
          attempt("The reports were not written to #{dir}") { write(dir, files, page) }
        end
        failures << attempt("The job's summary was not written") do
          path = @service.summary_file
          File.write(path, "#{outcome.markdown}\n", mode: "a") if path
        end
        failures.compact
      end

      private

      # Removes the page of an earlier job, which could be mistaken for this job's.
      #
      #: (String, Hash[String, String], String?) -> void
      def write(dir, files, page)
        FileUtils.mkdir_p(dir)
        files.each { |name, text| File.write(File.join(dir, name), text) }
        copy = File.join(dir, "report.html")
        return FileUtils.rm_f(copy) unless page && File.exist?(page)

        FileUtils.cp(page, copy) unless File.identical?(page, copy)
      end

      #: (String) { () -> void } -> String?
      def attempt(failure)
        yield
        nil
      rescue Error, SystemCallError => error
        scrub("#{failure}: #{error.message}")
      end
    end
  end
end
