# frozen_string_literal: true

require "test_helper"
require "unit/helpers/browsing"

class FormTest < Minitest::Test
  include Browsing

  def fields(html, changes = []) = page("<form>#{html}</form>").form("form").fields(changes)

  def test_a_form_is_sent_as_a_browser_sends_it
    assert_equal [%w[token a&b], ["empty", ""], %w[box 0], %w[box on], %w[radio 2], %w[text line], %w[commit Save]],
      fields(<<~HTML)
        <input type=hidden name=token value="a&amp;b"><input name=empty><input value=nameless><input name=off disabled>
        <input type=hidden name=box value=0><input type=checkbox name=box checked><input type=checkbox name=unticked>
        <input type=radio name=radio value=1><input type=radio name=radio value=2 checked><input type=reset name=reset>
        <textarea name=text>\nline</textarea><input type=submit name=commit value=Save><input type=submit name=other>
      HTML
  end

  def test_selects
    assert_equal [%w[first A], %w[chosen 2], %w[many 1], %w[many 3]], fields(<<~HTML)
      <select name=first><option disabled>Pick<option> A <option>B</select>
      <select name=chosen><option value=1>A<option value=2 selected>B</select>
      <select name=many multiple><option selected>1<option>2<option selected>3</select>
      <select name=none multiple><option>1</select>
    HTML
  end

  def test_a_short_name_will_do_where_it_is_clear
    html = "<input name='post[title]' value=old><input name='a[id]' value=1><input name='b[id]' value=2>"

    assert_equal [["post[title]", "new"], ["a[id]", "1"], ["b[id]", "2"]], fields(html, [%w[title new]])
  end

  def test_rows_stay_rows
    html = %w[a b].map { "<input name='lines[][sku]' value=#{_1}><input name='lines[][count]' value=0>" }.join
    sent = ->(*changes) { fields(html, changes.map { |name, value| ["lines[][#{name}]", value] }).map(&:last).join }

    assert_equal "a1b2", sent.call(%w[count 1], %w[count 2])
    assert_equal "a1b0", sent.call(%w[count 1])
    assert_equal "x1!y2z3", sent.call(%w[sku x], %w[count 1], %w[gift !], %w[sku y], %w[count 2], %w[sku z], %w[count 3])
  end

  def test_a_header_asks_for_multipart_without_a_file
    sent = wire(visit("post: /, with: { a: 1 }, headers: { content-type: multipart/form-data }"))
    boundary = sent[%r{^Content-Type: multipart/form-data; boundary=(\S+)}i, 1]

    assert sent.end_with?("name=\"a\"\r\n\r\n1\r\n--#{boundary}--\r\n"), sent
  end

  def test_the_chosen_button_is_pressed
    html = "<form action=/save method=post><button name=a>A</button><button id=b name=b value=1 formaction=/draft>B</button></form>"
    form = page(html).form("#b")

    assert_equal ["POST", "/draft", [%w[b 1]]], [form.verb, form.action, form.fields([])]
  end

  def test_a_post_goes_to_the_forms_action
    walk = visit("get: /posts/new", 'submit: form, with: { body: "é & =" }')
    answer(walk,
      "<form method=POST action=create><input type=hidden name=_method value=patch><textarea name=body></textarea></form>")

    assert_match %r{\APOST /posts/create .*\r\n\r\n_method=patch&body=%C3%A9\+%26\+%3D\z}m, wire(walk)
  end

  def submitted(form, step = "submit: form", turbo: false)
    walk = visit("get: /", step)
    answer(walk, "#{"<script src=turbo.js></script>" if turbo}#{form}")
    wire(walk)
  end

  def test_line_ends_and_empty_file_fields
    form = "<form method=post %s><textarea name=t>a\nb</textarea><input type=file name=f></form>"
    multipart = format(form, "enctype=multipart/form-data")

    assert_match(/\nt=a%0D%0Ab&f=\z/, submitted(format(form, "")))
    assert_match(/\nt=a%0Ab\z/, submitted(format(form, ""), turbo: true))
    assert_match(%r{a\r\nb\r\n.*name="f"; filename=""\r\nContent-Type: application/octet-stream}m, submitted(multipart, turbo: true))
  end

  def test_files_go_into_their_fields
    %w[a b c].each { |name| write("#{name}.txt", name) }
    form = "<form method=post><input type=file name='x[]'><input name=t><input type=file name='x[]'></form>"
    sent = submitted(form, "submit: form, files: { x: [a.txt, b.txt], other: c.txt }")

    assert_equal ['"x[]"; filename="a.txt"', '"t"', '"x[]"; filename="b.txt"', '"other"; filename="c.txt"'], sent.scan(/ name=(.*)\r/).flatten
  end

  def test_turbo_asks_for_a_stream_only_if_a_get_form_says_so
    forms = ["<form></form>", "<form data-turbo-stream></form>", "<form><button data-turbo-stream></button></form>"]

    assert_equal [false, true, true], forms.map { submitted(_1, turbo: true).include?("Accept: text/vnd.turbo-stream.html") }
  end

  def test_a_get_replaces_the_query
    walk = visit("get: /find?old=1", "submit: form, with: { q: a b }")
    answer(walk, "<form><input name=q></form>")

    assert_equal "GET /find?q=a+b", walk.request.to_s
  end

  def test_a_missing_form_names_those_that_are_there
    assert_fails("it has #search") { page("<form id=search></form>").form("#login") }
    assert_fails("put a `get` before") { visit("submit: form").request }
  end

  def test_a_disabled_fieldset_and_a_disabled_button_send_nothing
    html = "<fieldset disabled><input name=a value=1></fieldset><button name=b disabled>B</button><button name=c>C</button>"

    assert_equal [["c", ""]], fields(html)
  end

  def test_a_short_name_finds_a_nested_list
    html = "<select name='post[tag_ids][]' multiple><option selected>1<option>2</select>"

    assert_equal [["post[tag_ids][]", "2"]], fields(html, [["tag_ids[]", "2"]])
  end

  def test_a_control_outside_the_form_can_name_it
    html = "<form id=f><input name=a value=1></form><input form=f name=b value=2><button id=go form=f name=c>Go</button>"

    assert_equal [%w[a 1], %w[b 2], ["c", ""]], page(html).form("#go").fields([])
  end
end
