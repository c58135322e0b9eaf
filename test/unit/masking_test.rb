# frozen_string_literal: true

require "test_helper"
require "unit/helpers/plans"

# What a plan stores of the text that the user typed.
class MaskingTest < Minitest::Test
  include Plans

  UUID = "550e8400-e29b-41d4-a716-446655440000"

  # What stands between « and » is masked, and all else stays.
  PATHS = [
    "/feed?jwt=«abc»&sig=«def»&page=2", "/feed?t=«x7Kq92Lm»&sort=created_at", "/a?to=«me%40example.com»",
    "/reset/«kJ8sD2nQ0pXw4zTy».json", "/users/«#{UUID}»/posts", "/a?«kJ8sD2nQ0pXw4zTy»", "/pay?n=«4111-1111-1111-1111»",
    "/a?user%5Bpassword%5D=«pw»", "/api/v2/oauth2/projects/my-project/wiki/Getting_Started", "/users/user12",
    "/search?q=ruby+on+rails&from=2024-01-31&ids=1,2,3", "/in?token={{token}}&q={{words 3}}", "/straße/記事", "/a?q=Ro\u0327cfa\u0308lo\u0308",
    "https://me:«p@ss/w0rd»@example.com/a?b=1", "https://«kJ8sD2nQ0pXw4zTy»@example.com", "http://localhost:3000/@me"
  ].freeze
  VARIABLES = [
    "BASIC_AUTH=«me:pw»", "LOGIN=«me:pw»", "STRIPE=«sk_live_51Hx9aB»", "DB=«hunter22»", "API_KEY=«abc»", "X=«my-secret»",
    "REDIS_URL=redis://:«p@ss»@cache:6379/1", "HOOK=https://hooks.example.com/services/«T0kJ8sD2nQ0pXw4zTy»",
    "MALLOC_CONF=dirty_decay_ms:1000,narenas:2", "RUBY_GC_HEAP_0_INIT_SLOTS=600000", "RUBYOPT=--yjit-mem-size=64",
    "CACHE=redis", "AUTH_MODE=fast", "TOKEN_TTL=300", "SIZE=64MB", "RATIO=0.25", "SERVER=localhost:3000", "EMPTY=",
    "DATA=/tmp/tmp.X8fk2LqP0a/rows.csv"
  ].freeze
  COMMANDS = [
    "psql postgres://app:«p@ss»@db/shop -c 'truncate orders'", "mysql -uroot -p«swordfish» shop < db/dump.sql",
    "bin/seed --password «swordfish» --rows 1_000", "bin/seed --password='«correct horse»'", "bin/seed admin «hunter22»",
    "PGPASSWORD=«pw» psql -p 5432", "curl -u me:«pw» localhost:3000", "redis-cli -a «swordfish» flushdb", "bin/seed «me:pw»",
    "sh -c 'bin/seed --token «abc» && bin/load «S3cr3t!»'", "curl -H 'X-Tenant: «x7Kq92Lm»' localhost", "bin/seed '«p@ss;word»'",
    %(mysql -e "create user a identified by '«swordfish»'"), "bin/seed --token=$API_TOKEN", "mkdir -p tmp/pids && tar -xzf a1b2c3.tgz",
    "RAILS_ENV=test bin/rails db:seed assets:precompile", "bundle exec puma -b tcp://$HOST:$PORT -t 5:5",
    "ruby --yjit -Ilib -rjson -e '10_000.times { |i| JSON.generate([i]) }'", "sha256sum /tmp/tmp.X8fk2LqP0a/big", "python3 b.py impl2"
  ].freeze

  def test_paths = PATHS.each { |marked| assert_masked(marked) { |text| secrets.path(text) } }

  def test_commands = COMMANDS.each { |marked| assert_masked(marked) { |text| secrets.command(text) } }

  def test_variables
    VARIABLES.each { |marked| assert_masked(marked) { |text| plan(set: ["env.#{text}"]).variants[0].name.delete_prefix("env.") } }
  end

  def test_an_invocation_comes_back_from_its_variables
    marked = {
      "path" => PATHS, "prepare" => COMMANDS, "set" => VARIABLES.map { "env.#{_1}" }, "header" => ["X-Tenant: «a»", "Accept: */*"],
      "vary" => ["env.A=on,«x7Kq92Lm»,«a1\\,b2:c»", "database=sqlite3,postgres://me:«p@ss»@db"],
      "variant" => ["old:env.LOGIN=«me:pw»,jit=off,env.B=«hunter22»"], "base" => ["3f2a9c1d"]
    }
    marked.flat_map { |flag, words| [flag].product(words) }.each do |flag, word|
      typed = Paceline::Run::Invocation.new("compare", nil, {flag => word.delete("«»")}, tmp)
      values = word.scan(/«(.*?)»/).flatten.each.with_index(1).to_h { |value, place| ["PACELINE_SECRET_#{place}", value] }
      stored = typed.without_secrets(secrets)

      assert_equal word.gsub(/«.*?»/, "$"), stored.flags[flag].gsub(/\$\{PACELINE_SECRET_\d\}/, "$")
      assert_equal typed.to_h, stored.with_secrets(values).to_h
    end
  end

  def test_masked_names_are_distinct_and_tell_nothing_of_the_values
    names = [%w[x7Kq92Lm b4Zt55Rw], %w[hunter22 hunter33]].map do |values|
      made = plan(vary: ["env.K=#{values.join(",")}", "jit=off,yjit"], path: values.map { "/a?k=#{_1}" })
      [made.variants.map(&:name), made.scenario.endpoints.grep_v(/redirected|frames/)]
    end

    assert_equal names[0], names[1]
    assert_equal ["[secret]", "[secret-2]"].product(%w[off yjit]).map { |mask, jit| "env.K=#{mask},jit=#{jit}" }, names[0][0]
    assert_equal ["GET /a?k=[secret]", "GET /a?k=[secret] (2)"], names[0][1]
  end

  def test_a_budget_finds_a_masked_endpoint_by_its_path
    other = UUID.reverse
    made = plan("budgets: {endpoints: {/users/#{other}: {time: 5%}}}", path: ["/users/#{UUID}", "/users/#{other}"])
    limits = Paceline::Ci::Budgets.new(made.keys["budgets"], nil, made.scenario.unmasked).limits

    assert_equal ["GET /users/[secret] (2)"], limits.map(&:endpoint)
  end

  def test_a_password_that_is_a_word_leaves_routes_and_longer_words_alone
    known = secrets.tap { _1.add("test") }
    ["/hottest", "/test", "/test/runs", "/load-test"].each { |path| assert_equal path, known.path(path) }

    assert_equal "the latest test_helper.rb signs in with [secret].", known.scrub("the latest test_helper.rb signs in with test.")
  end

  def test_what_a_plan_masks_is_masked_in_logs_and_messages
    known = plan("setup: mysql -ppw shop", set: ["env.LOGIN=me:pw"], path: ["/a?k=x7%2FKq92Lm"]).secrets

    assert_equal "`mysql -p[secret] shop` saw [secret] and [secret]", known.scrub("`mysql -ppw shop` saw me:pw and x7/Kq92Lm")
  end

  def test_a_log_loses_keys_that_nobody_named
    ['Started GET "/reset/«kJ8sD2nQ0p»?t=«x7Kq92Lm»&page=2" for ::1', "charging with sk_live_«51Hx9aBkJ8sD2nQ0pXw4zTy»",
      "cannot reach amqp://me:«p@ss»@queue/1 or http://localhost:3000/@me."].each do |marked|
      assert_masked(marked) { |text| secrets.scrub(text) }
    end
  end

  def test_the_apps_filter_parameters_count
    write("config/application.rb", "config.filter_parameters << :ssn << 'card.code'\nconfig.time_zone = 'page'")
    write("config/initializers/filters.rb", <<~'RUBY')
      # config.filter_parameters += [:page]
      PRIVATE = %i[maiden].freeze
      Rails.application.config.filter_parameters += [
        :email, /\Azip\z/, *PRIVATE
      ]
      Rails.application.config.filter_parameters.push("iban")
    RUBY
    marked = "/a?ssn=«1»&card[code]=«2»&user[EMAIL]=«a»&zip=«3»&maiden_name=«b»&iban=«c»&unzip=4&page=5&card[kind]=visa"

    assert_masked("GET #{marked}") { plan(path: [marked.delete("«»")]).scenario.endpoints[0] }
    assert_masked('{"ssn"=>"«123»", "page"=>"5"}') { |text| plan.secrets.scrub(text) }
  end

  private

  def secrets = Paceline::Secrets.new({})

  def assert_masked(marked) = assert_equal(marked.gsub(/«.*?»/, "[secret]"), yield(marked.delete("«»")))
end
