# frozen_string_literal: true

require "test_helper"
require "support/browser"
require "support/stored_profiles"

class ProfileReportTest < Minitest::Test
  include Browser

  MARKUP = "X</script><img src=x>"
  STACKS = {"show;rack:Rack#call;render;Array#each" => 600, "show;load;#{MARKUP}" => 150, "show;rare" => 1, "list;render@1" => 249}.freeze

  def test_the_call_tree_and_the_flame_graph_can_be_worked_with
    at_each_width(StoredProfiles.profile("#{tmp}/run", StoredProfiles.capture(STACKS, requests: {0 => 8, 1 => 2}))) do |page|
      @page = page
      assert_names_are_in_sight
      assert_equal ["your app", "gems and Ruby's library", "C code and GC", "search match"], texts(page, ".profile-legend li")
      assert_equal %w[all show Rack#call render Array#each load list], names
      assert_equal ["60.0%", "79.9%", "60", "600"], figures("Rack#call")
      assert_folds
      assert_keys
      assert_searches
      assert_finds_the_headlines_line
      assert_selects_text
      assert_zooms
      assert_filters
    end
  end

  def test_a_large_tree_unfolds_whole
    with_report(StoredProfiles.profile("#{tmp}/run", StoredProfiles.forest(100_000))) do |page|
      @page = page
      set("threshold", 0)
      press("Expand all")

      assert_match(/100,001 rows/, page.css(".profile-bar output").last.text)
      assert_operator names.size, :<, 50
    end
  end

  def test_a_difference_opens_on_what_changed_and_colours_only_that
    rounds = Array.new(6) { |index| [100, 500].map { StoredProfiles.capture({"show;steady" => 900 + index, "show;slow" => _1}) } }
    at_each_width(StoredProfiles.explained("#{tmp}/run", rounds)) do |page|
      @page = page
      assert_names_are_in_sight
      assert_includes page.at_css(".profile-tree").inner_text, "+40"
      assert_equal ["slower", "faster", "no proven change", "search match"], texts(page, ".profile-legend li")
      steady, slow = [0.3, 0.9].map { |across| pixel(across, 2) }

      assert_equal %w[10 50 +40], figures("slow").first(3)
      assert_operator steady[0], :<=, steady[2]
      assert_operator slow[0], :>, slow[2] + 50
    end
  end

  private

  def assert_folds
    press("Expand all")
    assert_includes names, MARKUP
    refute_includes names, "rare"
    set("threshold", 0)
    assert_includes names, "rare"
    press("Collapse all")
    assert_equal %w[all show list], names
  end

  def assert_keys
    @page.at_css(".profile-tree").focus
    @page.keyboard.type(:Down, :Right, :Right, :Down)
    assert_equal "load", @page.at_css("[aria-selected=true] .profile-name > :first-child").text
    @page.keyboard.type(:Left, :Left)
    assert_equal %w[all show list], names
  end

  def assert_searches
    set("search", "RENDER")
    assert_equal %w[render render], @page.css(".profile-tree mark").map(&:text)
    assert_equal ["Match 1 of 2, 84.9% in all", "60.0%"], [found, selected]
    press("Next")
    assert_equal ["Match 2 of 2, 84.9% in all", "24.9%"], [found, selected]
    @page.at_css("[name=search]").focus.type(:Enter)
    assert_equal "60.0%", selected
    set("search", "nowhere")
    assert_equal "No match", found
    assert_includes names, "render"
    set("search", "")
  end

  def assert_finds_the_headlines_line
    headline = @page.at_css("h1").text
    assert_equal "The app's costliest line is app/render.rb:12, with 85% of the wall time.", headline
    set("search", headline[/\S+:\d+/])
    assert_equal ["Match 1 of 2, 84.9% in all", %w[render render]], [found, texts(@page, ".profile-tree mark")]
    # As in the table of lines, a line's share leaves out the app's methods that it calls.
    set("search", "load.rb:12")
    assert_equal "Match 1 of 1, 15.0% in all", found
    set("search", "show.rb:14")
    assert_equal %w[show], texts(@page, ".profile-tree mark")
    press("Costliest line")
    assert_equal "app/render.rb:12", @page.at_css("[name=search]").value
    set("search", "")
  end

  def assert_names_are_in_sight
    edges = @page.evaluate("[...document.querySelectorAll('.profile-name > :first-child')].map((name) => name.getBoundingClientRect().right)")
    assert_operator edges.max, :<, @page.evaluate("document.querySelector('.profile-tree').getBoundingClientRect().right")
  end

  def assert_selects_text
    before = names
    left, right, top = box(@page.css(".profile-name > :first-child")[names.index("Rack#call")], "left", "right", "top")
    @page.mouse.move(x: left + 1, y: top + 7).down.move(x: right - 1, y: top + 7, steps: 3).up
    assert_equal ["Rack#call", before], [@page.evaluate("getSelection().toString()"), names]
  end

  def assert_zooms
    left, top, width = box(@page.at_css(".profile-flame canvas"), "left", "top", "width")
    @page.mouse.click(x: left + width * 0.9, y: top + 27)
    @page.mouse.move(x: left + 10, y: top + 27)
    assert_match(/\Alist\napp.list.rb:10\n24.9 ms/, @page.at_css(".tooltip").text)
    press("Reset zoom")
    @page.mouse.move(x: left + 12, y: top + 27)
    assert_match(/\Ashow\n/, @page.at_css(".tooltip").text)
  end

  def assert_filters
    @page.evaluate("document.querySelector('[name=app]').click()")
    assert_equal %w[all show render load rare list], names
    set("endpoint", 1)
    assert_equal [%w[all list render], "125"], [names, figures("render")[2]]
  end

  # Scrolls to an element, and gives these sides of it.
  def box(element, *sides)
    element.evaluate("this.scrollIntoView({ block: 'center' })")
    @page.evaluate_async("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))", PATIENCE)
    element.evaluate("this.getBoundingClientRect().toJSON()").values_at(*sides)
  end

  def found = @page.at_css(".profile-found output").text

  def selected = @page.at_css("[aria-selected=true] > span").text

  def names = @page.css(".profile-tree .profile-name > :first-child").map(&:text)

  def figures(name) = @page.css(".profile-tree .profile-row")[names.index(name)].css(":scope > span").first(4).map(&:text)

  def press(label) = @page.evaluate("[...document.querySelectorAll('button')].find((button) => button.textContent === #{label.to_json}).click()")

  def set(name, value)
    @page.execute(<<~JS)
      const control = document.querySelector("[name=#{name}]");
      control.value = #{value.to_json};
      ["input", "change"].forEach((kind) => control.dispatchEvent(new Event(kind)));
    JS
  end

  def pixel(across, depth)
    @page.evaluate(<<~JS)
      ((canvas) => [...canvas.getContext("2d").getImageData(canvas.width * #{across}, #{depth * 18 + 1}, 1, 1).data])(
        document.querySelector(".profile-flame canvas"))
    JS
  end
end
