# frozen_string_literal: true

require "socket"

# Writes small Rack apps. They have no Gemfile unless a test adds one, since they boot faster without Bundler.
module RackApps
  GEMS = File.expand_path("../../vendor/bundle", __dir__)

  # `code` answers each request: it sees `env`, `request` and `count`, and gives a body or a Rack response.
  # `boot` runs when the app loads. Both may call `note`, which adds a line to the test's `journal`.
  def rack_app(code = '"ok"', boot: "", config: nil, name: "app")
    write("#{name}/paceline.yml", config) if config
    File.dirname(write("#{name}/config.ru", <<~RUBY))
      def note(*words) = File.write(ENV.fetch("JOURNAL"), "\#{words.join(" ")}\\n", mode: "a")

      def burn(seconds)
        stop = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID) + seconds
        nil while Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID) < stop
      end

      #{boot}
      count = 0
      run(lambda do |env|
        request = Rack::Request.new(env)
        count += 1
        answer = begin
          #{code}
        end
        answer.is_a?(Array) ? answer : [200, {"content-type" => "text/html"}, [answer.to_s]]
      end)
    RUBY
  end

  # The lines that the app has noted, as lists of words.
  def journal = File.exist?(journal_path) ? File.readlines(journal_path).map(&:split) : []

  def journal_path = (@journal_path ||= File.join(open_folder, "journal"))

  # Points an app's Bundler at the gems of bin/setup.
  def share_gems(app) = write("#{app}/.bundle/config", "BUNDLE_PATH: #{GEMS.to_json}\n")

  # Gives the block the port of a listener on loopback, and returns whether anything connected to it.
  def contacted?
    TCPServer.open("127.0.0.1", 0) do |listener|
      listener.listen(1024)
      yield listener.local_address.ip_port
      !listener.wait_readable(0).nil?
    end
  end
end
