# frozen_string_literal: true

require "test_helper"
require "unit/helpers/browsing"
require "minitest/mock"
require "rack"

class FormsTest < Minitest::Test
  include Browsing

  FormCache = Paceline::Scenario::FormCache
  TURBO = '<script type="importmap">{"imports": {"@hotwired/turbo-rails": "/turbo.js"}}</script>'

  def form(token, action: "/posts/#{token}", inner: "")
    %(<form id="f" action="#{action}" method="post"><input type="hidden" name="token" value="#{token}" />#{inner}<input name="title" value="é"></form>)
  end

  def submitted(html, step = 'submit: "#f"')
    walk = visit("get: /", step)
    answer(walk, html)
    wire(walk)
  end

  def test_a_known_form_takes_each_pages_own_values_without_parsing_it
    forms = FormCache.new
    forms.find(page(form("a1")), "#f", :server)
    found = Paceline::Scenario::Page.stub(:parse, ->(_) { flunk "parsed" }) { forms.find(page(form("b2")), "#f", :server) }

    assert_equal ["/posts/b2", [%w[token b2], %w[title é]]], [found.action, found.fields([])]
  end

  def test_the_short_cut_never_differs_from_parsing_the_page
    wrappers = ["%s", "<!-- %s -->", "<script>'%s'</script>", "<textarea>%s</textarea>", "<fieldset disabled>%s</fieldset>", "<form>%s",
      '<div data-turbo="false">%s</div>', '<turbo-frame id="t">%s</turbo-frame>', '%s<input form="f" name="far">']
    inners = ["", '<input type="hidden" name="a" value="x&amp;y">', '<input type="hidden" name="a" value="1" disabled>', "<!-- </form> -->",
      '<textarea name="t"> action="x" </textarea>', '<textarea name="t"></form></textarea>', '<button formaction="/b" name="b">B</button>']
    wrappers.product(inners, ["#f", "form"]) do |wrapper, inner, selector|
      forms = FormCache.new
      %w[a1 b2].each do |token|
        shown = page(format(wrapper, form(token, inner: inner)) + form("#{token}z").sub('id="f"', 'id="f" class="last"'))

        assert_equal shown.form(selector).contents, forms.find(shown, selector, :server).contents,
          shown.text
      end
    end
  end

  def test_turbo_asks_for_a_stream_unless_it_is_absent_or_off
    assert_includes submitted(TURBO + form("a")), "Accept: text/vnd.turbo-stream.html, text/html"
    assert_includes submitted(%(<turbo-frame id="box">#{form("a")}</turbo-frame>)), "Turbo-Frame: box\r\n"
    refute_includes submitted(form("a")), "turbo"
    refute_includes submitted(%(#{TURBO}<div data-turbo="false">#{form("a")}</div>)), "turbo"
  end

  def test_an_upload_is_read_by_rack
    write("fötö.png", content = "\x89PNG\r\n--\0".b)
    sent = submitted(form("a", inner: '<input type="file" name="post[photo]">'), 'submit: "#f", files: { photo: fötö.png }')
    head, body = sent.split("\r\n\r\n", 2)
    params = Rack::Request.new(Rack::MockRequest.env_for("/", :method => "POST", :input => body, "CONTENT_TYPE" => head[/Content-Type: (.*)\r/, 1])).POST
    photo = params.dig("post", "photo")

    assert_equal ["a", "é", "fötö.png", "image/png", content], [*params.values_at("token", "title"), photo[:filename].force_encoding("UTF-8"), photo[:type], photo[:tempfile].read]
  end

  def test_a_missing_upload_is_refused_with_its_line
    assert_refused("paceline.yml:1", "cannot read") { visit("post: /, files: { a: none.png }") }
  end

  def test_a_path_that_is_not_ascii_is_escaped
    assert_equal "GET /caf%C3%A9%20au?q=%C3%BC", visit('get: "/café au", with: { q: ü }').request.to_s
  end
end
