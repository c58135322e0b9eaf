# frozen_string_literal: true

require "support/stores"

class StoresServicesTest < EndToEnd
  TWO = %w[--variant a:threads=1 --variant b:threads=1].freeze

  def counts = journal.group_by(&:first).values.map { |lines| lines.map { |line| line[1].to_i } }

  def test_each_boot_gets_its_own_redis_with_what_setup_wrote
    contacted = contacted? do |port|
      boot = <<~RUBY
        require "redis"
        queue = Redis.new(url: "rediss://ann:damson@127.0.0.1:#{port}/3")
        cache = RedisClient.new(path: #{File.join(tmp, "absent.socket").inspect})
      RUBY
      config = 'setup: redis-cli -u "$REDIS_URL" set hits 10'
      app = rack_app('cache.call("FLUSHDB"); note $$, queue.incr("hits"); "ok"', boot:, config:)
      compare(app, *TWO, "--rounds", "2", env: {"REDIS_URL" => "redis://127.0.0.1:#{port}/3"})
    end

    refute contacted
    assert_equal 4, counts.size
    counts.each { |own| assert_equal (11..10 + own.size).to_a, own }
  end

  def test_each_boot_gets_its_own_memcached
    contacted = contacted? do |port|
      boot = %(require "dalli"\ncache = Dalli::Client.new("127.0.0.1:#{port}", namespace: "app", username: "ann", password: "damson"))
      compare(rack_app('note $$, cache.incr("hits", 1, 0, 1); "ok"', boot:), *TWO)
    end

    refute contacted
    assert_equal 2, counts.size
    counts.each { |own| assert_equal (1..own.size).to_a, own }
  end

  def test_without_a_redis_to_start_the_apps_own_is_still_not_contacted
    File.symlink(RbConfig.ruby, File.join(File.dirname(write("bin/nothing")), "ruby"))
    contacted = contacted? do |port|
      app = rack_app(%(Redis.new(host: "127.0.0.1", port: #{port}).get("a") rescue "hidden"), boot: 'require "redis"')

      assert_includes bench(app, env: {"PATH" => "#{tmp}/bin"}, status: 3).err, "if redis-server or memcached is on the PATH"
    end

    refute contacted
  end
end
