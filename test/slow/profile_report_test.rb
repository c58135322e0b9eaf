# frozen_string_literal: true

require "test_helper"
require "support/browser"
require "support/stored_profiles"

class ProfileReportTest < Minitest::Test
  include Browser

  MARKUP = "X</script><img src=x>"
  STACKS = {"show;rack:Rack#call;render;Array#each" => 600, "show;load;#{MARKUP}" => 150, "show;rare" => 1, "list;render@1" => 249}.freeze

  def test_the_call_tree_and_the_flame_graph_can_be_worked_with
    with_report(StoredProfiles.profile("#{tmp}/run", StoredProfiles.capture(STACKS, requests: {0 => 8, 1 => 2}))) do |page|
      @page = page
      assert_equal %w[all show Rack#call render Array#each load list], names
      assert_equal ["60.0%", "79.9%", "60", "600"], figures("Rack#call")
      assert_folds
      assert_keys
      assert_searches
      assert_zooms
      assert_filters
    end
  end

  def test_a_large_tree_unfolds_whole
    with_report(StoredProfiles.profile("#{tmp}/run", StoredProfiles.forest(100_000))) do |page|
      @page = page
      set("threshold", 0)
      press("Expand all")

      assert_match(/100,001 rows/, page.at_css(".profile-bar ~ .profile-bar output").text)
      assert_operator names.size, :<, 50
    end
  end

  def test_a_difference_opens_on_what_changed_and_colours_only_that
    rounds = Array.new(6) { |index| [100, 500].map { StoredProfiles.capture({"show;steady" => 900 + index, "show;slow" => _1}) } }
    with_report(StoredProfiles.explained("#{tmp}/run", rounds)) do |page|
      @page = page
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
    assert_equal "84.9% matches", @page.at_css(".profile-bar output").text
    set("search", "")
  end

  def assert_zooms
    left, top, width = @page.evaluate(<<~JS)
      ((canvas) => (canvas.scrollIntoView({ block: "center" }), ["left", "top", "width"].map((key) => canvas.getBoundingClientRect()[key])))(
        document.querySelector(".profile-flame canvas"))
    JS
    @page.mouse.click(x: left + width * 0.9, y: top + 27)
    @page.mouse.move(x: left + 10, y: top + 27)
    assert_match(/\Alist\napp.list.rb:10\n24.9 ms/, @page.at_css(".tooltip").text)
  end

  def assert_filters
    @page.evaluate("document.querySelector('[name=app]').click()")
    assert_equal %w[all show render load rare list], names
    set("endpoint", 1)
    assert_equal [%w[all list render], "125"], [names, figures("render")[2]]
  end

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
