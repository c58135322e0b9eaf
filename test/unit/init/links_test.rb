# frozen_string_literal: true

require "test_helper"

class InitLinksTest < Minitest::Test
  Init = Paceline::Init

  def test_links_appeal_by_their_place_and_only_plain_visits_count
    links = Init::Links.new(Init::Forms.parse(<<~HTML)).to_a
      <nav><a href="/menu">Menu</a><form action="/find?x=1"><input name="q"></form></nav>
      <a href="/plain">Plain</a> <a href="/title">A longer title</a> <a href="#top">Top</a>
      <a href="/gone" data-turbo-method="delete">Go</a> <a href="/file" download>File</a>
      <div id="footer"><a href="/terms">Terms</a></div>
    HTML

    assert_equal({"/menu" => 0.5, "/plain" => 1, "/title" => 2, "/terms" => 0.1, "/find?q=longer" => 1},
      links.to_h { [_1.url, _1.appeal] })
  end

  def test_a_page_that_is_only_a_search_form_uses_the_words_of_other_pages
    list = Init::Links.new(Init::Forms.parse('<a href="/1">A longer title</a>'))
    search = Init::Links.new(Init::Forms.parse('<form action="/find"><input name="q"></form>'))

    assert_equal ["/find?q=longer"], search.to_a(list.words).map(&:url)
  end

  def test_an_id_is_named_after_its_record_if_the_path_has_one
    patterns = %w[/topics/:id /s/:id/:title /:id].map { Init::Route.new(_1).pattern }

    assert_equal %w[/topics/{{topic}} /s/{{id}}/{{title}} /{{id}}], patterns
  end

  def test_views_follow_the_links
    graph = Init::LinkGraph.new("/")
    graph.add("/", {"list" => 3.0, "about" => 1.0})
    graph.add("list", {"item" => 1.0})
    graph.add("about", {})
    views = graph.views

    assert_equal %w[/ list item about], views.keys
    assert_in_delta 3, views["list"] / views["about"]
  end

  def test_a_slug_is_told_from_another_page
    longer = [%w[/s/1 /s/1/title], %w[/posts/7 /posts/7-hello]]
    other = [%w[/posts/7 /posts/70], %w[/posts/7/edit /posts/7], %w[/ /home], %w[/p/1?to=a /p/1/a]]

    assert_equal longer, (longer + other).select { Init::Url.longer_form?(*_1) }
  end

  def test_a_new_record_is_filled_in_sparingly_and_an_update_keeps_its_names
    controls = <<~HTML
      <input name="post[title]"><input name="post[parent]"><textarea name="post[body]"></textarea>
      <select name="post[tag]"><option value=""></option><option value="a">A</option></select>
    HTML
    first, *, last = form(controls).fillings

    assert_equal %w[post[title] post[body]], first.keys
    assert_equal ["a", "{{words 4}}"], last.values_at("post[tag]", "post[parent]")
    assert_equal [%w[post[body]]], form(controls + method_field("patch")).fillings.map(&:keys)
  end

  def test_forms_that_guard_or_destroy_are_not_ordinary
    guarded = [method_field("delete"), '<input type="password">', '<button data-turbo-confirm="Sure?">']

    assert_predicate form("<textarea name=a></textarea>"), :ordinary?
    assert_empty guarded.select { form(_1).ordinary? }
  end

  def test_writes_to_accounts_and_staff_pages_are_not_ordinary
    ordinary = %w[/posts /users/:user_id/posts/:post_id/comments /cart/items /badminton]
    others = %w[/session /users/:id /my/page /admin/posts /posts/:id/lock /logout /settings /api_keys]

    assert_equal ordinary, (ordinary + others).select { Init::Route.new(_1).ordinary_write? }
  end

  def test_a_form_that_fails_on_one_page_is_tried_on_another
    tester = Object.new
    def tester.path_of(url, _from) = url

    def tester.submit(path, *) = Init::PageTester::Answer.new(("too fast." if path == "/reply"), 302, nil, [])
    forms = Init::Forms.new(Init::Forms.parse('<form method="post" action="/posts"><textarea name="a"></textarea></form>'))
    pages = %w[/reply /topic].to_h { [Init::Page.new(_1, 1, _1, [{}]), forms] }
    page = Init::WriteFinder.new(tester, [Init::Route.new("/posts")]).find(pages).fetch("POST /posts").page

    assert_equal ["/topic", nil], [page.name, page.problem]
  end

  private

  def method_field(verb) = %(<input type="hidden" name="_method" value="#{verb}">)

  def form(controls)
    Init::Forms.new(Init::Forms.parse(%(<form method="post" action="/posts">#{controls}</form>))).writes.first
  end
end
