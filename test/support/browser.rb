# frozen_string_literal: true

require "ferrum"

# Opens a report in headless Chromium. Tests that use it belong in test/slow.
#
#   with_report(result) { |page| assert_equal "Answer", page.at_css("h1").text }
module Browser
  PATIENCE = 120
  PHONE = 390
  FLAGS = %w[disable-gpu disable-quic disable-component-update].to_h { |flag| [flag, nil] }.freeze

  # Chromium does not start as root with its sandbox.
  def self.open
    flags = Process.euid.zero? ? FLAGS.merge("no-sandbox" => nil) : FLAGS
    browser = Ferrum::Browser.new(browser_options: flags, timeout: PATIENCE, process_timeout: PATIENCE)
    yield browser
  ensure
    browser&.quit
  end

  # Takes a result or the path of an HTML file, and yields a Ferrum page once all is drawn.
  # Whatever the page complains of, and any request for more than itself, fails the test.
  def with_report(source, width: 1280, height: 900, scheme: "light")
    path = source.is_a?(String) ? source : write("browser/report.html", Paceline::Report::Html.render(source))
    Browser.open do |browser|
      page = browser.create_page
      complaints = complaints_of(page)
      page.set_viewport(width: width, height: height)
      page.command("Emulation.setEmulatedMedia", features: [{name: "prefers-color-scheme", value: scheme}])
      page.go_to("file://#{path}")
      wait_until_drawn(page)
      assert_empty complaints
      yield page
      assert_empty complaints
      assert_equal ["file://#{path}"], page.network.traffic.map(&:url).grep_v(/\A(data|blob):/).uniq
    end
  end

  # Yields at a desktop's width and then at a phone's, each time on the page freshly loaded.
  def at_each_width(source)
    with_report(source) do |page|
      yield page, :desktop
      page.set_viewport(width: PHONE, height: 800)
      page.refresh
      wait_until_drawn(page)
      yield page, :phone
      assert_equal 0, page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
    end
  end

  def texts(page, selector) = page.evaluate("[...document.querySelectorAll(arguments[0])].map((node) => node.textContent)", selector)

  def wait_until_drawn(page) = page.evaluate_async("Paceline.drawn.then(() => arguments[0](true))", PATIENCE)

  private

  def complaints_of(page)
    complaints = []
    page.command("Log.enable")
    page.on("Log.entryAdded") { |event| complaints << event.dig("entry", "text") if event.dig("entry", "level") == "error" }
    page.on("Runtime.exceptionThrown") { |event| complaints << event["exceptionDetails"] }
    page.on("Runtime.consoleAPICalled") do |event|
      complaints << event["args"].map { |part| part["value"] || part["description"] } if event["type"] == "error"
    end
    complaints
  end
end
