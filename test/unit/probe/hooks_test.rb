# frozen_string_literal: true

require "test_helper"
require "open3"

# Each case runs in a Ruby of its own, as hooks cannot be taken back.
class HooksTest < Minitest::Test
  PROBE = File.expand_path("../../../lib/paceline/probe/paceline_probe", __dir__)

  # The ways in which libraries wrap a method.
  WRAPPERS = <<~RUBY
    WRAPPERS = {
      alias: lambda do |owner, name, old|
        owner.alias_method(old, name)
        owner.define_method(name) { |*all, **keys, &block| __send__(old, *all, **keys, &block) << :app }
      end,
      chain: lambda do |owner, name, old|
        owner.define_method("with_\#{old}") { |*all, **keys, &block| __send__(old, *all, **keys, &block) << :app }
        owner.alias_method(old, name)
        owner.alias_method(name, "with_\#{old}")
      end,
      bound: lambda do |owner, name, _|
        held = owner.instance_method(name)
        owner.define_method(name) { |*all, **keys, &block| held.bind_call(self, *all, **keys, &block) << :app }
      end
    }
  RUBY

  def test_a_hook_and_two_wrappers_each_run_once_in_any_order
    output = ruby(WRAPPERS, <<~RUBY)
      work = proc { def work(value, key:) = [value, key, yield] }
      homes = {
        own: -> { Class.new(&work).then { [_1, _1.new] } },
        inherited: -> { Class.new(Class.new(&work)).then { [_1, _1.new] } },
        singleton: -> { Module.new.then { |it| [it.singleton_class.tap { _1.class_eval(&work) }, it] } },
        module: -> { Module.new(&work).then { [_1, Class.new.include(_1).new] } }
      }
      homes.keys.product(WRAPPERS.keys, WRAPPERS.keys, [0, 1, 2]) do |home, first, second, place|
        owner, object = homes[home].call
        seen = []
        steps = [-> { WRAPPERS[first].call(owner, :work, :first) }, -> { WRAPPERS[second].call(owner, :work, :second) }]
        hooks = lambda do
          Hooks.before(owner, :work) { seen << :before }
          Hooks.after(owner, :work) { seen << :after }
        end
        steps.insert(place, hooks).each(&:call)
        p object.work(1, key: 2) { 3 } + seen
      end
    RUBY

    assert_equal({"[1, 2, 3, :app, :app, :before, :after]\n" => 108}, output.lines.tally)
  end

  def test_a_class_is_patched_before_it_has_the_method_and_its_subclass_may_alias_it
    assert_equal "[:own, :app, :probe, :child]\n[:mixed, :app, :probe]\n[:own, :probe]\n", ruby(<<~RUBY)
      patch = Module.new { def work = super << :probe }
      %w[Own Mixed].each { |name| Hooks.on(name) { |opened| Hooks.patch(opened, patch) } }
      class Own
        def work = [:own]
        alias_method :old, :work
        def work = old << :app
      end
      class Child < Own
        alias_method :older, :work
        def work = older << :child
      end
      class Mixed
        include(Module.new { def work = [:mixed] })
        alias_method :old, :work
        def work = old << :app
      end
      p Child.new.work, Mixed.new.work
      Own.alias_method(:work, :old)
      p Own.new.work
    RUBY
  end

  def test_a_class_that_is_there_already_is_patched_and_none_is_autoloaded
    assert_equal "Process::Status\n", ruby(<<~RUBY)
      autoload :Later, "no/such/file"
      %w[Process::Status Later Later::Inner Process::String].each { |name| Hooks.on(name) { p _1 } }
    RUBY
  end

  def test_a_hook_that_has_seen_enough_leaves_nothing_in_the_call
    assert_equal "[1, 2]\nWorker\n4\n", ruby(<<~RUBY)
      class Worker
        def work(number) = number
      end
      seen = []
      Hooks.until_true(Worker, :work) { |arguments| (seen << arguments[0]).size == 2 }
      (1..3).each { Worker.new.work(_1) }
      p seen, Worker.instance_method(:work).owner, Worker.new.work(4)
    RUBY
  end

  private

  def ruby(*code)
    script = ["Hooks = PacelineProbe::Hooks", *code].join("\n")
    Open3.capture2e({"RUBYOPT" => nil}, RbConfig.ruby, "-r#{PROBE}/hooks", "-e", script).first
  end
end
