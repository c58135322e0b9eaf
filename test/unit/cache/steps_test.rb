# frozen_string_literal: true

require "test_helper"

class CacheStepsTest < Minitest::Test
  Run = Struct.new(:ran, :out, :answer, :box)

  def setup
    skip "Only Linux can trace a step" unless Paceline::Sandbox::Warden::Linux::SUPPORTED

    @store = Paceline::Cache::Store.new("#{tmp}/cache", limit: 1 << 30)
    write("app/source", "one")
    write("app/view", "unread")
  end

  def test_only_an_edit_of_what_it_read_repeats_a_step
    command = "cat source > out; rm view"
    write("app/other", "a")
    assert step(command).ran
    write("app/other", "b")

    assert_equal [false, "one"], step(command) { refute_path_exists "#{_1.root}/view" }.to_a.first(2)
    edit_unnoticed("app/source", "two")

    assert_equal [true, "two"], step(command).to_a.first(2)
  end

  def test_files_and_links_outside_the_app_are_inputs
    %w[a b].each { |name| write("dumps/#{name}", name) }
    File.symlink("a", "#{tmp}/dumps/latest")
    command = "cat #{tmp}/dumps/latest > out; cat #{tmp}/dumps/more/c >> out 2>&- || true"
    assert_equal [true, false], Array.new(2) { step(command).ran }

    edit_unnoticed("dumps/a", "A")
    assert_equal "A", step(command).out
    FileUtils.ln_sf("b", "#{tmp}/dumps/latest")
    assert_equal "b", step(command).out
    write("dumps/more/c", "c")
    assert_equal "bc", step(command).out
  end

  def test_a_folder_that_it_lists_or_moves_is_an_input
    write("app/seeds/a", "a")
    step("cat seeds/* > out")
    write("app/seeds/b", "b")
    assert_equal "ab", step("cat seeds/* > out").out

    step("mv seeds moved; cat moved/a > out")
    edit_unnoticed("app/seeds/a", "A")
    assert_equal "A", step("mv seeds moved; cat moved/a > out").out
  end

  def test_a_new_file_in_a_folder_that_it_only_moves_is_seen
    write("app/seeds/a", "a")
    step("mv seeds moved; cat moved/* > out")
    write("app/seeds/b", "b")

    assert_equal "ab", step("mv seeds moved; cat moved/* > out").out
  end

  def test_the_log_and_the_boot_cache_of_an_earlier_step_do_not_repeat_it
    command = 'echo more >> log/production.log; cd "$BOOT"; mkdir -p a; cat paths > a/code'
    step(command, earlier: {"log/production.log" => "Monday", "BOOT/paths" => "one run's", "BOOT/a/other" => ""})
    run = step(command, earlier: {"log/production.log" => "Tuesday", "BOOT/paths" => "another run's"}) do |box|
      assert_equal "one run's", File.read("#{box.boot_cache}/a/code")
    end

    refute run.ran
  end

  def test_the_limit_holds_before_the_run_ends
    @store = Paceline::Cache::Store.new(@store.dir, limit: 500_000)
    3.times { |number| step("head -c 20000#{number} /dev/zero > out") }

    assert_includes 400_000..500_000, @store.bytes
  end

  def test_what_cannot_be_repeated_is_not_kept
    ["pwd > out", "echo $TMPDIR > out", "echo more >> #{tmp}/journal"].each do |command|
      assert_equal [true, true], Array.new(2) { step(command).ran }, command
    end
    assert_equal [true, true], Array.new(2) { step("true", repeatable: false).ran }
  end

  def test_another_checkout_does_not_get_the_result
    step("cp source out")

    assert step("cp source out", checkout: "other").ran
  end

  def test_a_kept_answer_names_the_new_box_and_later_writes_do_not_reach_it
    step("cp source out") { |box| File.write("#{box.root}/out", "app") }
    step("cp source out") { |box| File.write("#{box.root}/out", "app") }
    run = step("cp source out")

    assert_equal [false, "one", {"root" => [run.box.root]}], run.to_a.first(3)
  end

  def test_a_damaged_entry_is_not_used
    step("cp source out")
    Dir.glob("#{@store.dir}/*/0").each { |file| File.write(file, "") }

    assert_equal [true, "one"], step("cp source out").to_a.first(2)
  end

  def test_a_dated_result_ages
    step("cp source out", dated: true)
    Dir.glob("#{@store.dir}/*/record").each do |file|
      record = Marshal.load(File.binread(file))
      record.time -= 3601
      File.binwrite(file, Marshal.dump(record))
    end

    assert step("cp source out", dated: true).ran
  end

  private

  # Keeps the file's size and time.
  def edit_unnoticed(name, text)
    time = File.mtime("#{tmp}/#{name}")
    File.utime(time, time, write(name, text))
  end

  # Runs a command as one step of a new run. A file that has only just changed is not trusted.
  # `earlier` has the files that earlier steps wrote. BOOT stands for Bootsnap's folder.
  def step(command, checkout: "app", repeatable: true, dated: false, earlier: {})
    sleep Paceline::Cache::Fingerprints::TICK
    Paceline::Sandbox::Workspace.open do |workspace|
      box = Paceline::Sandbox::Box.new("#{workspace.dir}/t0001", "#{tmp}/app")
      box.fill([])
      earlier.each { |name, text| write(File.expand_path(name.sub("BOOT", box.boot_cache), box.root), text) }
      FileUtils.mkdir_p(long = "#{box.tmp}/#{"long" * 10}")
      env = ENV.slice("PATH").merge("BOOT" => box.boot_cache, "TMPDIR" => workspace.short_path(long))
      run = Run.new(false, nil, nil, box)
      steps = Paceline::Cache::Steps.new(@store, workspace, box, checkout)
      run.answer = steps.run([command], dated: dated) do |tracer|
        options = {chdir: box.root, unsetenv_others: true, in: File::NULL, out: File::NULL, err: File::NULL}
        run.ran = system(env, *tracer, "/bin/sh", "-c", command, **options)
        Paceline::Cache::Steps::Result.new({"root" => [box.root]}, repeatable)
      end
      run.out = Paceline::TextFile.peek("#{box.root}/out")
      yield box if block_given?
      run
    end
  end
end
