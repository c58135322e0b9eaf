# frozen_string_literal: true

require "test_helper"

class BoxTest < Minitest::Test
  def setup
    write("src/app/config.ru", "run App")
  end

  def box(name = "box", leave_out: [])
    Paceline::Sandbox::Box.new("#{tmp}/#{name}", "#{tmp}/src/app").tap { |made| made.fill(leave_out) }
  end

  def link(name, target) = File.symlink(target, "#{tmp}/#{name}")

  def files(root) = Dir.glob("**/*", File::FNM_DOTMATCH, base: root).select { |name| File.file?("#{root}/#{name}") }.sort

  def test_an_inherited_copy_is_compared_by_content
    %w[same edited].each { |name| write("src/app/#{name}", "new") }
    old = %w[same edited left].to_h { |name| [name, write("old/#{name}", (name == "same") ? "new" : "old")] }
    FileUtils.touch(old["edited"], mtime: File.mtime("#{tmp}/src/app/edited"))
    inode = File.stat(old["same"]).ino
    made = Paceline::Sandbox::Box.new("#{tmp}/made", "#{tmp}/src/app")
    made.inherit { |root| File.rename("#{tmp}/old", root) }
    made.fill([])

    assert_equal "new", File.read("#{made.root}/edited")
    assert_equal inode, File.stat("#{made.root}/same").ino
    refute_path_exists "#{made.root}/left"
  end

  def test_an_inherited_file_goes_if_its_source_goes_during_the_copy
    %w[src/app/db-wal old/db-wal].each { |name| write(name, name) }
    listing = Paceline::Sandbox::Listing.new("#{tmp}/src/app")
    File.delete("#{tmp}/src/app/db-wal")
    Paceline::Sandbox::Mirror.new(listing, "#{tmp}/old", by_content: true).sync

    assert_equal ["config.ru"], files("#{tmp}/old")
  end

  def test_history_logs_caches_and_what_is_named_are_left_out
    %w[.git/HEAD .paceline/runs/a log/production.log tmp/cache/a tmp/pids/server.pid uploads/a a.dump .env].each { |name|
      write("src/app/#{name}")
    }

    assert_equal %w[.env config.ru], files(box(leave_out: %w[uploads *.dump]).root)
  end

  def test_a_write_through_any_link_stays_in_the_copy
    originals = %w[shared/uploads/a shared/b src/app/real/c].map { |name| write(name, "original") }
    link("src/app/uploads", "../../shared/uploads")
    link("src/app/b", "#{tmp}/shared/b")
    link("src/app/inner", "#{tmp}/src/app/real")
    link("shared/uploads/back", "#{tmp}/src/app/real")
    root = box.root

    %w[uploads/a b inner/c].each { |name| assert_equal "original", File.read("#{root}/#{name}") }
    %w[uploads/a b inner/c uploads/back/c].each { |name| File.write("#{root}/#{name}", "changed") }

    assert_equal ["original"] * 3, originals.map { |path| File.read(path) }
    assert_equal "changed", File.read("#{root}/real/c")
  end

  def test_cycles_dangling_links_and_pipes_do_not_stop_a_copy
    write("shared/a")
    {"src/app/loop" => "loop", "src/app/up" => "..", "src/app/dangling" => "#{tmp}/none", "src/app/out" => "#{tmp}/shared",
     "shared/again" => "#{tmp}/shared"}.each { |name, target| link(name, target) }
    File.mkfifo("#{tmp}/src/app/pipe")
    listing = Paceline::Sandbox::Listing.new("#{tmp}/src/app")

    assert_equal [%w[config.ru out out/a], {}], [listing.entries.keys.sort, listing.links]
  end

  def test_a_read_only_checkout_gives_a_copy_that_can_be_written_to
    File.chmod(0o555, write("src/app/bin/run"), "#{tmp}/src/app/bin")
    root = box.root

    assert_equal 0o755, File.stat("#{root}/bin/run").mode & 0o777
    assert_equal 0o700, File.stat("#{root}/bin").mode & 0o700
  end

  def test_odd_names_are_copied
    names = ["a b", "[x]*", "é", "-rf"].each { |name| write("src/app/#{name}", name) }
    root = box.root

    assert_equal names, names.map { |name| File.read("#{root}/#{name}", encoding: "UTF-8") }
  end

  def test_neighbours_that_the_app_names_are_copied_and_others_are_out_of_reach
    originals = %w[engine/lib.rb common/lib/tool.rb other/notes].map { |name| write("src/#{name}", "original") }
    write("src/app/Gemfile.lock", "PATH\n  remote: ../engine\n")
    write("src/app/config/application.rb", 'require_relative "../../common/lib/tool"')
    made = box
    copies = %w[engine/lib.rb common/lib/tool.rb].map { |name| "#{made.root}/../#{name}" }

    assert_equal %w[original original], copies.map { |path| File.read(path) }
    refute_path_exists "#{made.root}/../other"
    copies.each { |path| File.write(path, "changed") }
    assert_equal ["original"] * 3, originals.map { |path| File.read(path) }
    assert_equal "#{tmp}/src/data.db", made.original("../data.db")
  end

  def test_packages_are_linked_until_a_build_needs_its_own
    files = %w[node_modules/a.js front/node_modules/b.js vendor/bundle/c.rb]
    originals = files.map { write("src/app/#{_1}", "original") }
    made = box

    assert File.symlink?("#{made.root}/node_modules")
    made.own_packages(Paceline::Sandbox::Listing::SHARED)
    files.each { File.write("#{made.root}/#{_1}", "changed") }

    assert_equal ["original"], originals.map { File.read(_1) }.uniq
  end

  def test_a_reset_undoes_what_the_app_did_and_follows_no_link
    kept = write("elsewhere/a", "kept")
    write("src/app/storage/a", "original")
    template = box("template")
    copy = Paceline::Sandbox::Box.new("#{tmp}/copy", template.origin).tap { |made| made.reset_to(template) }
    File.write("#{copy.root}/config.ru", "changed it")
    File.write("#{copy.root}/new", "")
    FileUtils.rm_r("#{copy.root}/storage")
    File.symlink(File.dirname(kept), "#{copy.root}/storage")
    copy.reset_to(template)

    assert_equal({"config.ru" => "run App", "storage/a" => "original"},
      files(copy.root).to_h { |name| [name, File.read("#{copy.root}/#{name}")] })
    assert_equal "kept", File.read(kept)
  end

  def test_a_mirror_copies_only_what_differs
    sync = -> { Paceline::Sandbox::Mirror.new(Paceline::Sandbox::Listing.new("#{tmp}/src/app"), "#{tmp}/copy").sync }
    sync.call
    File.link("#{tmp}/copy/config.ru", "#{tmp}/first")
    sync.call

    assert File.identical?("#{tmp}/first", "#{tmp}/copy/config.ru")
    File.utime(0, 0, write("src/app/config.ru", "run New"))
    sync.call

    assert_equal "run New", File.read("#{tmp}/copy/config.ru")
  end

  def test_a_huge_folder_is_refused_with_what_to_leave_out
    File.truncate(write("src/app/videos/a"), 21 << 30)

    assert_match "leave_out: [videos]",
      assert_raises(Paceline::InputError) { Paceline::Sandbox::Listing.new("#{tmp}/src/app") }.message
  end
end
