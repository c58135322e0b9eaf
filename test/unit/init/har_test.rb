# frozen_string_literal: true

require_relative "importing"
require "json"
require "zlib"

class InitHarTest < Minitest::Test
  include Importing

  def test_a_recording_becomes_a_sign_in_and_a_visit
    scenario = import(fixture("forum.har"))

    assert_equal ["/session/new", "#sign-in"], scenario["sign_in"].map { _1.values.first }
    assert_equal "{{env.PACELINE_PASSWORD}}", scenario.dig("sign_in", 1, "with", "password")
    assert_equal ["/topics/3", "#post-form", "/api/topics/3/posts", "/api/posts/{{new_post}}"], steps(scenario).map { _1.values.first }
    assert_equal %w[PACELINE_PASSWORD PACELINE_API_TOKEN], draft.variables
    refute_includes text, "recorded-"
  end

  def test_a_recording_reads_the_same_however_it_was_saved
    har = fixture("forum.har").force_encoding("UTF-8")
    backwards = JSON.parse(har).tap { _1["log"]["entries"].reverse! }
    expected = import(har)

    ["\uFEFF#{har}", "\uFEFF#{har}".encode("UTF-16BE"), har.encode("Windows-1252"), Zlib.gzip(har), JSON.pretty_generate(backwards)].each do |saved|
      assert_equal expected, import(saved)
    end
  end

  def test_a_recording_without_pages_still_gets_live_tokens
    scenario = import(har(
      entry("GET", "/login"), entry("POST", "/login", form: {user: "ann", password: "hunter2", authenticity_token: "stale"}),
      entry("POST", "/notes", form: {text: "hi", authenticity_token: "stale"}, headers: {"Referer" => "https://app.example/notes/new", "X-CSRF-Token" => "stale"})
    ))

    assert_equal Init::Forms::PASSWORD, scenario.dig("sign_in", 1, "submit")
    assert_equal [{"get" => "/notes/new"}, {"post" => "/notes", "with" => {"text" => "hi"}}], steps(scenario)
    refute_match(/stale|hunter2/, text)
  end

  def test_a_prefetch_is_a_step_only_if_the_link_was_then_clicked
    hover = ->(path, from) { entry("GET", path, headers: {"X-Sec-Purpose" => "prefetch", "Referer" => "https://app.example#{from}"}) }
    scenario = import(har(entry("GET", "/"), hover.call("/b", "/"), hover.call("/a", "/"), hover.call("/b", "/"), hover.call("/c", "/b")))

    assert_equal [{"get" => "/"}, {"get" => "/b"}], steps(scenario)
    assert_includes notes, "3 that only prefetch a link"
  end

  def test_a_recorded_frame_is_loaded_once
    frames = %w[side menu].map { |id| entry("GET", "/#{id}", headers: {"Turbo-Frame" => id}) }
    page = "<turbo-frame id=side src=/side></turbo-frame><dialog><turbo-frame id=menu src=/menu loading=lazy></turbo-frame></dialog>"

    assert_equal %w[/ /menu], steps(import(har(entry("GET", "/", answer: page), *frames))).map { _1["get"] }
    assert_equal [%w[/ none], %w[/side none], ["/menu", nil]], steps(import(har(entry("GET", "/"), *frames))).map { _1.values_at("get", "frames") }
  end

  def test_a_token_from_a_sign_in_is_captured
    scenario = import(har(
      entry("POST", "/api/login", json: {email: "a@example.com", password: "hunter2"}, answer: {auth: {token: "handed-out"}}),
      entry("GET", "/api/me", headers: {"Authorization" => "Bearer handed-out"}, answer: {})
    ))

    assert_equal({"token" => {"json" => "auth.token"}}, scenario.dig("sign_in", 0, "capture"))
    assert_equal({"Authorization" => "Bearer {{token}}"}, steps(scenario).first["headers"])
  end

  def test_a_secret_is_found_under_any_name
    import(har(
      entry("GET", "/feed?api_key=key-12345678", headers: {"Cookie" => "id=cookie-0123456789abc"}),
      entry("POST", "/notes/cookie-0123456789abc", json: {text: "mine is key-12345678", credentials: {code: 123_456}})
    ))

    refute_match(/12345/, text)
  end

  def test_a_new_record_is_followed_and_an_old_one_is_not_deleted
    delete = "<form action='/notes/9' method='post'></form><form action='/notes/9' method='post'><input name='_method' value='delete' type='hidden'></form>"
    scenario = import(har(
      entry("POST", "/notes", form: {text: "hi"}, to: "/notes/9"), entry("GET", "/notes/9", answer: delete),
      entry("POST", "/notes/9", form: {_method: "delete"}), entry("DELETE", "/notes/4"), entry("GET", "/notes/4/destroy")
    ))

    assert_equal [
      {"post" => "/notes", "with" => {"text" => "hi"}, "capture" => {"new_note" => {"regex" => "/notes/(\\d+)"}}},
      {"submit" => "form[action='/notes/{{new_note}}']:has(input[name=_method][value='delete'])"}
    ], steps(scenario)
  end

  def test_a_redirect_to_another_host_is_expected_and_not_followed
    assert_equal [{"get" => "/pay", "expect" => {"status" => 302}}], steps(import(har(entry("GET", "/pay", to: "https://bank.example/"))))
  end

  def test_an_upload_keeps_its_other_fields
    body = "--b\r\nContent-Disposition: form-data; name=\"tags[]\"\r\n\r\nred\r\n" \
      "--b\r\nContent-Disposition: form-data; name=\"photo\"; filename=\"a.png\"\r\n\r\nPNG\r\n--b--\r\n"
    upload = entry("POST", "/photos").tap { _1[:request][:postData] = {mimeType: "multipart/form-data; boundary=b", text: body} }

    assert_equal [{"post" => "/photos", "with" => {"tags[]" => ["red"]}, "headers" => {"Content-Type" => "multipart/form-data"}}], steps(import(har(upload)))
    assert_includes notes, "Uploaded files are left out"
  end

  def test_fields_are_sent_in_the_order_of_the_recording
    row = "<input name='lines[][sku]' value=a><input name='lines[][count]' value=1>"
    pages = ["", row, row * 2, row * 3, "#{row}<input type=checkbox name='lines[][gift]' checked>"]
    rows = [%w[lines[][sku] a], %w[lines[][count] 1], %w[lines[][tags][] x], %w[lines[][tags][] y], %w[lines[][sku] b], %w[lines[][count] 2]]
    [rows, rows.values_at(0, 1, 0, 5), rows + [%w[id 1], %w[ids[] 1], %w[id 2], %w[ids[] 2]]].product(pages) do |form, inputs|
      html = "<form method=post action=/orders>#{inputs}</form>"
      import(har(entry("GET", "/new", answer: html), entry("POST", "/orders", form: form)))

      assert_equal form, URI.decode_www_form(last_request(html).partition("\r\n\r\n").last), text
    end
  end

  def test_a_multipart_form_without_a_file_stays_multipart
    post = entry("POST", "/notes").tap { _1[:request][:postData] = {mimeType: "multipart/form-data; boundary=b", params: [{name: "text", value: "hi"}]} }
    ["", "<form method=post action=/notes></form>", "<form method=post action=/notes enctype=multipart/form-data></form>"].each do |html|
      import(har(entry("GET", "/new", answer: html), post))

      assert_match(%r{multipart/form-data; boundary=(\S+).*name="text"\r\n\r\nhi\r\n--\1--}m, last_request(html))
    end
  end

  def test_any_text_is_sent_as_it_was_recorded
    random = Random.new(1)
    100.times do
      form = {"a#{random_text(random)}z" => random_text(random)}
      json = {"a#{random_text(random)}" => [random_text(random), 1, 2.5, nil, true, {}]}
      query = URI.encode_www_form(q: random_text(random))
      import(har(entry("POST", "/a?#{query}", form: form), entry("PUT", "/b", json: json)))
      first, second = plan.scenario.actions.first.steps
      draws = Paceline::Scenario::Draws.new(plan.scenario.data, 0)

      assert_equal ["/a?#{query}", form.to_a, json], [first.target.url(draws), first.fields(draws), JSON.parse(second.json(draws))]
    end
  end

  def test_entries_of_any_shape_give_a_scenario_or_a_message
    random = Random.new(2)
    200.times do
      archive = JSON.parse(fixture("forum.har"))
      8.times { damage(archive["log"]["entries"], random) }
      refute_empty steps(import(JSON.generate(archive)))
    rescue Paceline::InputError => error
      assert_match(/input holds no request/, error.message)
    end
  end

  def test_a_broken_file_is_refused_without_quoting_it
    assert_match(/\A\S+ starts like a HAR file, but is not valid JSON[^{]*\z/, refusal(fixture("forum.har")[0, 900]))
    assert_match(/no `log.entries`/, refusal('{"log": {}}'))
    assert_match(/no request to replay/, refusal(har))
  end

  private

  def steps(scenario) = scenario["actions"].values.first["steps"]

  # What the second step sends, when the first has got that page.
  def last_request(html)
    user = Paceline::Scenario::User.new(Paceline::Wire::Target.new(1, host: "app.example"))
    visit = Paceline::Scenario::Visit.new("visit", plan.scenario.actions.first.steps, user, Paceline::Scenario::Draws.new(plan.scenario.data, 0))
    answer = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: #{html.bytesize}\r\n\r\n#{html}"
    visit.receive(visit.request, Paceline::Wire::ResponseParser.new.feed(answer.b))
    Paceline::Load::Exchange.new(visit).wire
  end

  def har(*entries) = JSON.generate(log: {entries: entries})

  def entry(verb, path, form: nil, json: nil, headers: {}, answer: "", to: nil)
    sent = {mimeType: "application/json", text: JSON.generate(json)} if json
    sent = {mimeType: "application/x-www-form-urlencoded", text: URI.encode_www_form(form)} if form
    content = answer.is_a?(String) ? {mimeType: "text/html", text: answer} : {mimeType: "application/json", text: JSON.generate(answer)}
    {request: {method: verb, url: "https://app.example#{path}", postData: sent, headers: headers.map { |name, value| {name:, value:} }},
     response: {status: to ? 302 : 200, redirectURL: to, content: content}}
  end

  def damage(tree, random)
    key = (tree.is_a?(Hash) ? tree.keys : tree.each_index.to_a).sample(random: random) or return
    return damage(tree[key], random) if tree[key].is_a?(Enumerable) && random.rand < 0.9

    tree[key] = [nil, 7, [], {}, random_text(random), "#{tree[key]}#{random_text(random)}"].sample(random: random)
  end
end
