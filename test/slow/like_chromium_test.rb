# frozen_string_literal: true

require "support/browser"
require "support/generated_blog"

# Chromium and Paceline take the same tour of one Rails 8.1 app with Turbo, and the app records both.
class LikeChromiumTest < EndToEnd
  include GeneratedBlog

  HOME = %w[#lazy_loaded #in_frame].freeze
  SIGN_IN_STEPS = 3
  SIGN_IN_REQUESTS = 8
  PAGE_ACCEPT = %r{\Atext/html, ?application/xhtml\+xml}

  # Each has Paceline's step, what to click in the browser, and the elements that show that it is done.
  TOUR = [
    [{"get" => "/team", "host" => "team.app.localhost"}, nil, %w[#team]],
    [{"get" => "/", "host" => "app.localhost"}, nil, %w[#password]],
    [{"submit" => "form", "with" => {"email_address" => "a@example.com", "password" => "hunter2hunter2"}}, "[type=submit]", HOME],
    *%w[#turbo_fields #turbo_files #plain_fields #plain_files #filter].map { [{"submit" => _1}, "#{_1} button", HOME] },
    [{"submit" => "#search"}, "#search button", %w[#found]],
    [{"submit" => "#invalid", "expect" => {"status" => 422}}, "#invalid button", HOME],
    [{"submit" => "#in_frame"}, "#in_frame button", %w[#edited]],
    [{"submit" => "#edited"}, "#edited button", HOME],
    [{"get" => "/posts/new"}, "#new_post", %w[#post_title]],
    [{"submit" => "form", "with" => {"post[title]" => "Hi", "post[body]" => "a\nb"}}, "[type=submit]", %w[.button_to]],
    [{"submit" => ".button_to"}, ".button_to button", %w[#leave]],
    [{"get" => "/leave"}, "#leave", %w[#team]]
  ].freeze

  def test_paceline_sends_what_chromium_sends
    port = serve
    url = "http://app.localhost:#{port}"
    expected = recorded { browse(port) }
    actual = recorded { paceline("load", url, "--config", config, "--users", "1", "--requests", expected.size - SIGN_IN_REQUESTS) }

    assert_operator expected.size, :>, 40
    assert_equal expected.map { _1["request"] }, actual.map { _1["request"] }
    expected.zip(actual) { |browsers, ours| assert_equal browsers, ours }
  end

  private

  # Returns the port.
  def serve
    app = "#{tmp}/blog"
    FileUtils.cp_r(blog, app)
    FileUtils.cp_r("#{ROOT}/test/fixtures/turbo/.", app)
    server = execute("#{RUBY}/ruby", "bin/rails", "server", "-b", "127.0.0.1", "-p", "0", chdir: app, env: {"TMPDIR" => tmp})
    Execution.await("the server") do
      assert_predicate server, :running?
      server.out[%r{Listening on http://127\.0\.0\.1:(\d+)}, 1]
    end
  end

  def config
    steps = TOUR.map(&:first)
    scenario = {"sign_in" => steps.first(SIGN_IN_STEPS), "actions" => {"tour" => steps.drop(SIGN_IN_STEPS)}}
    write("paceline.yml", JSON.generate("scenario" => scenario))
  end

  def browse(port)
    Browser.open do |browser|
      page = browser.create_page
      TOUR.each do |step, click, awaited|
        click ? press(page, click, step["with"].to_h, awaited) : page.go_to("http://#{step["host"]}:#{port}#{step["get"]}")
        Execution.await("#{awaited} after #{step}", patience: Browser::PATIENCE) { shows?(page, awaited) }
      end
    end
  end

  # A click by script does not hover, so Turbo prefetches nothing.
  def press(page, selector, values, awaited)
    page.execute(<<~JS, selector, values, awaited)
      const [selector, values, awaited] = arguments;
      for (const name in values) document.getElementsByName(name)[0].value = values[name];
      document.querySelectorAll(awaited.join()).forEach((old) => old.classList.add("old"));
      document.querySelector(selector).click();
    JS
  end

  def shows?(page, selectors)
    page.evaluate(<<~JS, selectors)
      document.readyState == "complete" && !document.querySelector("[aria-busy], [data-turbo-preview]") &&
        (!document.querySelector("[type=importmap]") || !!window.Turbo) &&
        arguments[0].every((selector) => document.querySelector(selector + ":not(.old)"))
    JS
  rescue Ferrum::NoExecutionContextError, Ferrum::BrowserError
    false
  end

  # A browser loads a page's frames at the same time, so those are sorted.
  def recorded
    File.write(journal_path, "")
    yield
    requests = File.readlines(journal_path).map { |line| comparable(JSON.parse(line)) }
    requests.chunk_while { |*pair| pair.all? { frame_load?(_1) } }.flat_map { |same| same.sort_by { _1["request"] } }
  end

  def frame_load?(request) = request.key?("Turbo-Frame") && request["request"].start_with?("GET")

  # Paceline has no address bar, and loads the page of a `get` as if Turbo Drive were off.
  def comparable(request)
    request["Sec-Fetch-Site"] = "same-origin" if request["Sec-Fetch-Site"] == "none"
    request["Accept"] = "a page" if request["Accept"].match?(PAGE_ACCEPT)
    request.delete("turbo") if request["request"] == "GET /posts/new"
    request["Content-Type"]&.delete_suffix!(";charset=UTF-8")
    request
  end
end
