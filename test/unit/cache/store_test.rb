# frozen_string_literal: true

require "test_helper"

class CacheStoreTest < Minitest::Test
  Store = Paceline::Cache::Store

  def setup = (@store = Store.new("#{tmp}/cache", limit: 100))

  def test_the_folder_is_private_and_ignored_by_git
    FileUtils.mkdir_p(@store.dir, mode: 0o755)

    assert @store.open
    assert_equal 0o700, File.stat(@store.dir).mode & 0o777
    assert_equal "*\n", File.read("#{@store.dir}/.gitignore")
    refute Store.new("#{tmp}/off", limit: 0).open
  end

  def test_the_entries_that_were_used_last_fit_the_limit
    %w[a b c].each_with_index { |name, index| add(name, 40, age: 100 - index) }
    add("huge", 60)
    read("a")
    @store.trim

    assert_equal ["a", nil, "c", nil], %w[a b c huge].map { read(_1) }
    assert_equal 80, @store.bytes
  end

  def test_a_secret_outlasts_newer_entries_that_do_not_fit
    @store = Store.new(@store.dir, limit: 1000)
    secret = @store.secret(Store.key("secret"))
    %w[a b c].each { |name| add(name, 400, age: -10) }
    @store.trim

    assert_equal secret, @store.secret(Store.key("secret"))
  end

  def test_a_kept_copy_has_no_folder_that_its_owner_cannot_empty
    @store = Store.new(@store.dir, limit: 1 << 20)
    first, second = %w[one two].map { |run| Paceline::Sandbox::Box.new("#{tmp}/#{run}/v1", "/app") }
    copies = Paceline::Cache::SpareCopies.new(@store, "/app")
    copies.give_to(first)
    File.chmod(0o500, File.dirname(write("#{first.root}/locked/left")))
    copies.put_back
    copies.give_to(second)

    assert_equal 0o700, File.stat("#{second.root}/locked").mode & 0o777
  end

  def test_half_an_entry_is_never_found_and_is_cleaned_up
    pid = fork { @store.add(Store.key("a"), 1) { File.write("#{_1}/file", "a") && exit!(1) } }
    Process.wait(pid)
    assert_nil read("a")
    @store.trim

    assert_empty Dir.glob("#{@store.dir}/*/")
  end

  def test_nothing_is_removed_while_another_run_reads
    add("a", 40)
    text = @store.find(Store.key("a")) do |entry|
      Store.new(@store.dir, limit: 1).trim
      File.read("#{entry}/file")
    end
    @store.clear

    assert_equal ["a", nil], [text, read("a")]
  end

  private

  def add(name, bytes, age: 0)
    @store.add(Store.key(name), bytes) do |entry|
      File.write("#{entry}/file", name)
      FileUtils.touch(entry, mtime: Time.now - age)
    end
  end

  def read(name) = @store.find(Store.key(name)) { |entry| File.read("#{entry}/file") }
end
