# frozen_string_literal: true

require "support/generated_blog"
require "support/repositories"

class NewRailsAppTest < EndToEnd
  include GeneratedBlog
  include Repositories

  FORM = <<~YAML
    sign_in:
      - get: /session/new
      - submit: form
        with: { email_address: a@example.com, password: hunter2hunter2 }
  YAML
  AS = "sign_in: { as: User.first }\n"
  ACTIONS = <<~YAML
    actions:
      write:
        steps:
          - get: /posts/new
          - submit: form
            with: { "post[title]": "{{words 4}}" }
            expect: { text: Post was successfully created }
          - get: /posts
            expect: { text: "{{words 4}}" }
  YAML

  def test_jit_off_is_really_off_although_rails_turns_yjit_on
    variants = %w[off:jit=off,env.NAME=off on:jit=yjit,env.NAME=on default:env.NAME=default].flat_map { ["--variant", _1] }
    run = assert_unchanged(blog) { compare(blog, *config(FORM), *variants, "--out", "run") }

    assert_equal %w[off yjit yjit], run.variants("observed", "jit")
    assert_equal [%w[default true true], %w[off false true], %w[on true true]], journal.uniq.sort
    assert_match(/\A3\.4\./, run.variants("observed", "ruby").first)
    assert_equal [0, 0, 0], run.variants("errors")
    assert_includes run.warnings.keys, "development_data"
    refute_includes run.warnings.keys, "responses_differ"
    refute_stored "#{tmp}/run", "hunter2", File.read("#{blog}/config/master.key")
  end

  def test_the_systems_passenger_serves_an_app_on_another_ruby
    run = bench(blog, *config(FORM), "--set", "server=passenger", **without(:namespaces))

    assert_equal [%w[passenger], [0]], [run.variants("observed", "server"), run.variants("errors")]
  end

  def test_the_rate_limit_turns_away_the_eleventh_user
    assert_match(/rate limit turned away user 11.*--users 10/, bench(blog, *config(FORM), "--users", "11", status: 3).err)
  end

  def test_sign_in_as_serves_eleven_users_who_write
    run = assert_unchanged(blog) { bench(blog, *config(AS), "--users", "11", "--set", "workers=2") }

    assert_equal [0], run.variants("errors")
    assert_operator run.variants("requests").first, :>, 0
  end

  def test_a_wrong_password_is_no_rate_limit
    run = check(blog, *config(FORM.sub("hunter2hunter2", "not-the-one")), status: 3)

    assert_match(/could not sign in.*check the account and its password/, run.err)
  end

  # The README's steps, in short rounds. The change under test is an N+1 query.
  def test_a_new_users_first_hour
    app = "#{tmp}/blog".tap { FileUtils.cp_r(blog, _1) }
    rails(app, "runner", '30.times { Post.create!(title: "A post") }')
    write("blog/.gitignore", "/log\n/storage\n/tmp\n/config/*.key\n")
    paceline("init", chdir: app)
    File.write("#{app}/paceline.yml", "budgets: { queries: 0% }\n", mode: "a")
    commit(app, "main")
    edit("#{app}/app/views/posts/_post.html.erb", "post.title", "Post.find(post.id).title")

    assert_match(%r{ok +GET /posts -> 200.*Every action works}m, check(chdir: app).out)
    assert_equal [0, 0], compare("--vary", "ref=main,.", chdir: app).variants("errors")
    findings = paceline("audit", "--format", "json", chdir: app).json["findings"]
    assert_includes findings.map { _1.values_at("code", "file") }, %w[n_plus_one app/views/posts/_post.html.erb]
    only_jit = %w[allocator=glibc workers=0 threads=3 env.RUBY_GC_HEAP_GROWTH_FACTOR=1.8].flat_map { ["--set", _1] }
    tuned = paceline("tune", *short(only_jit), "--memory", "1GB", chdir: app)
    assert_includes %w[gain keep], tuned.json.dig("tune", "outcome")
    gate = paceline("ci", *short(%w[--base main --no-explain]), status: 1, chdir: app).json["gate"]
    assert_includes gate["checks"].map { _1.values_at("metric", "outcome") }, %w[queries exceeded]
  end

  private

  def config(sign_in) = ["--config", write("paceline.yml", "scenario:\n#{(sign_in + ACTIONS).gsub(/^/, "  ")}")]
end
