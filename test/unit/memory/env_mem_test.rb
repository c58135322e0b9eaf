# frozen_string_literal: true

require "test_helper"
require "env_mem"
require "open3"

class EnvMemTest < Minitest::Test
  ROOT = File.expand_path("../../..", __dir__)
  STAT = {count: 9, heap_allocated_pages: 3000, heap_available_slots: 1_224_000, heap_live_slots: 900_000,
          malloc_increase_bytes_limit: 30_000_000, oldmalloc_increase_bytes_limit: 50_000_000}.freeze
  LIMITS = "export RUBY_GC_MALLOC_LIMIT=30000000\nexport RUBY_GC_OLDMALLOC_LIMIT=50000000\n\n"
  SYNTAXES = [":%s=>%d", ":%s => %d", "%s: %d", '"%s":%d'].freeze

  def test_an_old_dump_gives_the_three_variables_in_any_syntax_and_order
    SYNTAXES.product([STAT, STAT.merge(time: 5)], [1, 2, 3]) do |syntax, stat, seed|
      text = dump(stat.to_a.shuffle(random: Random.new(seed)), syntax)

      assert_equal "export RUBY_GC_HEAP_INIT_SLOTS=900000\n#{LIMITS}", EnvMem.gc_stat_to_shell(text)
    end
  end

  def test_ruby_3_2_gets_a_count_that_makes_its_five_pools_as_large_as_the_heap
    text = dump(STAT.merge(time: 5, heap_allocated_pages: 1240))

    assert_equal "export RUBY_GC_HEAP_INIT_SLOTS=65536\n#{LIMITS}", EnvMem.gc_stat_to_shell(text)
  end

  def test_newer_rubies_are_known_by_their_keys
    [{marking_time: 1}, {marking_time: 1, heap_empty_pages: 0}].each do |keys|
      assert_equal "export RUBY_GC_HEAP_0_INIT_SLOTS=900000\n#{LIMITS}", EnvMem.gc_stat_to_shell(dump(STAT.merge(keys), "%s: %d"))
    end
  end

  def test_each_pool_gets_its_size_and_an_empty_one_none
    pools = {40 => 7000, 80 => 0, 160 => 500}.each_with_index.map do |(size, slots), index|
      "#{index} => #{dump({slot_size: size, heap_eden_slots: slots, heap_live_slots: 1}, "%s: %d")}"
    end
    text = "#{dump(STAT)}\n# RUBY_VERSION 4.0.1\n# GC.stat_heap {#{pools.join(", ")}}\n"

    assert_equal "export RUBY_GC_HEAP_0_INIT_SLOTS=7000\nexport RUBY_GC_HEAP_2_INIT_SLOTS=500\n#{LIMITS}", EnvMem.gc_stat_to_shell(text)
  end

  def test_a_dump_that_is_cut_short_or_foreign_never_gives_an_empty_assignment
    random = Random.new(1)
    texts = Array.new(50) { random.bytes(200) }
    texts += (0..dump(STAT).size - 2).map { |size| dump(STAT)[0, size] }

    texts.each { |text| assert_raises(Paceline::InputError, text.inspect) { EnvMem.gc_stat_to_shell(text) } }
  end

  def test_the_command_reads_a_dump_as_an_editor_saved_it
    ["\uFEFF#{dump(STAT)}\r\n", "\uFEFF#{dump(STAT)}".encode("UTF-16LE")].each do |text|
      assert_equal ["export RUBY_GC_HEAP_INIT_SLOTS=900000\n#{LIMITS}", "", 0], env_mem(write("dump", text))
    end
  end

  def test_the_command_refuses_bad_input
    {[] => [/Usage/, 255], [write("empty")] => [/empty: The dump is empty/, 2], ["#{tmp}/none"] => [/Cannot read/, 2]}
      .each do |arguments, (message, status)|
      out, err, code = env_mem(*arguments)

      assert_equal ["", status], [out, code]
      assert_match message, err
    end
  end

  def test_an_app_loads_one_file_to_write_a_dump
    script = 'before = $".size; require "env_mem"; EnvMem.dump_to_file(ARGV[0]); print $".size - before'

    assert_equal ["1", "", 0], ruby("-Ilib", "-e", script, "#{tmp}/dump")
    assert_match(/\A(export RUBY_GC_\w+=[1-9]\d*\n){3,}\n\z/, EnvMem.gc_stat_to_shell(File.read("#{tmp}/dump")))
  end

  private

  def dump(stat, syntax = SYNTAXES.first) = "{#{stat.map { |pair| format(syntax, *pair) }.join(", ")}}"

  # The library needs no gem. The command needs the one that decodes text.
  def env_mem(*arguments)
    gem = Gem.loaded_specs.fetch("activesupport").full_gem_path
    ruby("-rrbconfig", "-I#{gem}/lib", "exe/env_mem", *arguments)
  end

  def ruby(*arguments)
    out, err, status = Open3.capture3({"RUBYOPT" => nil}, RbConfig.ruby, "--disable-gems", "-w", *arguments, chdir: ROOT)
    [out, err, status.exitstatus]
  end
end
