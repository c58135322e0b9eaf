# frozen_string_literal: true

require "test_helper"
require "unit/helpers/browsing"

class FramesTest < Minitest::Test
  include Browsing

  def frame(id, more = "", content = "") = "<turbo-frame id='#{id}' #{more}>#{content}</turbo-frame>"

  def loading(id, more = "") = frame(id, "src='/#{id}' #{more}")

  # The path and the endpoint of each request that follows the page. `inside` has the frames' contents.
  def loaded(html, step = "get: /", inside: {}, **headers)
    walk = visit(step)
    answer(walk, html, **headers)
    requests = []
    until walk.done?
      id = walk.request.header("Turbo-Frame")
      assert_predicate walk, :follow_up?
      requests << [walk.request.path, walk.endpoint]
      answer(walk, loading("outside") + frame(id, "", inside[id]))
    end
    requests
  end

  def test_the_frames_that_a_browser_loads
    html = <<~HTML
      #{loading("eager", "data-action='click->a#b'")} #{loading("lazy", "loading=lazy")} <p hidden>#{loading("unseen")}</p>
      #{frame("plain")} #{loading("off", "disabled")} <!-- #{loading("comment")} --> <template>#{loading("template")}</template>
      <dialog>#{loading("closed", "loading=lazy")}</dialog> #{frame("far", "src=//other.test/")} #{frame("blank", "src")}
    HTML

    assert_equal %w[/eager /lazy /unseen].product([2]), loaded(html)
  end

  def test_frames_in_frames_but_no_endless_scrolling_and_no_circles
    inside = {"a" => loading("b") + loading("next", "loading=lazy"), "b" => loading("a")}

    assert_equal %w[/a /b], loaded(loading("a"), inside: inside).map(&:first)
  end

  def test_a_stream_and_a_frames_answer_load_only_what_they_put_into_the_page
    stream = "<turbo-stream action=append><template>#{loading("new")}</template></turbo-stream>"

    assert_equal [["/new", 2]], loaded(stream, "content-type": "text/vnd.turbo-stream.html")
    assert_equal [["/in", 2]], loaded(loading("out") + frame("a", "", loading("in")), "get: /, headers: { Turbo-Frame: a }")
  end

  def test_a_step_can_choose_its_frames
    html = %w[row_1 row_2 other].map { loading(_1) }.join + loading("menu", "loading=lazy hidden")

    assert_equal [["/row_1", 3], ["/row_2", 3], ["/menu", 2]], loaded(html, "get: /, frames: [menu, row_*]")
    assert_empty loaded(html, "get: /, frames: none")
  end

  def test_what_a_frame_loads_is_part_of_the_page
    walk = visit("get: /post, expect: { text: Hello }, capture: { word: { css: b } }", "submit: form", "submit: '#reply'")
    answer(walk, "#{loading("a", "target=_top")}<form action=/own method=post></form>")
    redirect(walk, "/moved")
    answer(walk, frame("a", "", "<b>Hello</b><form id=reply action=/replies method=post></form>"))

    assert_equal ["Hello", "POST /own"], [walk.draws.values["word"], walk.request.to_s]
    answer(walk, "", status: 204, "content-type": "text/plain")
    assert_equal ["POST /replies", nil, "https://app.test/post"],
      [walk.request.to_s, walk.request.header("Turbo-Frame"), walk.request.header("Referer")]
  end

  def test_a_broken_frame_fails_its_step
    walks = Array.new(2) { visit("get: /").tap { |walk| answer(walk, loading("a")) } }

    assert_fails("Turbo frame with an error") { answer(walks[0], status: 500) }
    redirect(walks[1], "/login")
    assert_fails("sign-in page") { answer(walks[1]) }
    assert_fails("more than 500") { answer(visit("get: /"), Array.new(501) { loading("a#{_1}") }.join) }
  end
end
