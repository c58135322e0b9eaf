# frozen_string_literal: true

require "support/end_to_end"

# Each run has a tmpfs of 8 MB, which only it sees.
class FullDiskTest < EndToEnd
  FILL = 'system("cat /dev/zero > fill", err: File::NULL)'

  def test_a_boot_that_fills_tmpdir
    assert_names_tmpdir("is full", "bench", *short([rack_app(boot: FILL)]))
  end

  def test_a_round_that_fills_tmpdir_does_not_count
    assert_names_tmpdir("is full", "bench", *short([rack_app(%(#{FILL} if count == 7; "ok")), "--out", "run"]))
    assert_empty Dir.glob("#{tmp}/run/rounds/*/round.json")
  end

  def test_a_setup_that_fills_tmpdir_and_cleans_up
    app = rack_app(config: "setup: cat /dev/zero > fill; rm fill; false")

    assert_names_tmpdir("may have been full", "check", app)
  end

  def test_the_disk_of_the_run_folder
    err = on_small_disk("ab", "cat /dev/zero > small/fill || true", "true", "--rounds", "1", "--out", "small/run")

    assert_match(/mounted on #{small}\) is full.* --out/, err)
  end

  private

  def small = File.join(tmp, "small").tap { FileUtils.mkdir_p(_1) }

  def on_small_disk(*arguments, **options)
    mounting = ["unshare", "--map-root-user", "--mount", "sh", "-c", 'mount -t tmpfs -o size=8m tmpfs "$0" && exec "$@"', small]
    run = execute(*mounting, RbConfig.ruby, "#{ROOT}/bin/paceline", *arguments, **options)

    assert_equal 3, run.status, run.to_s
    run.err
  end

  def assert_names_tmpdir(cause, *arguments)
    assert_match(/The disk of #{small} \(8 MB.*#{cause}.* set TMPDIR/, on_small_disk(*arguments, env: {"TMPDIR" => small}))
  end
end
