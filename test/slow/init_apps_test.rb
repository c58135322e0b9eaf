# frozen_string_literal: true

require_relative "../fixtures/init/shop_app"
require "csv"

class InitAppsTest < EndToEnd
  include ShopApp

  FIXTURES = File.join(ROOT, "test/fixtures/init")

  def test_the_forum_is_signed_in_to_without_a_password
    assert_unchanged(FORUM) { paceline("init", FORUM, "--config", "paceline.yml") }

    assert_equal({"as" => "User.first"}, scenario(tmp)["sign_in"])
    assert_empty %w[/ /topics/:id /users/:login /drafts] - scenario(tmp)["actions"].keys
    assert scenario(tmp).dig("actions", "POST /topics/:topic_id/posts", "writes")
    assert_match(%r{ok +POST /topics/\d+/posts}, check(FORUM, "--config", "paceline.yml").out)
  end

  def test_links_give_the_paths_and_weights_and_forms_give_the_writes
    FileUtils.cp_r("#{FIXTURES}/linked_shop/.", shop)
    share_gems(shop)
    paceline("init", shop)
    weights = scenario["actions"].transform_values { _1["weight"] }

    assert_equal({"as" => "Customer.first", "session" => {"customer" => "user.id"}}, scenario["sign_in"])
    assert_equal ["/", "/about", "/buyers/~:customer", "/p/:id", "/page/:page", "/search?q", "/unlinked",
      "POST /p/:id/review"], weights.keys.grep_v("/search").sort, written
    assert_operator weights["/p/:id"], :>, weights["/page/:page"]
    assert_operator weights["/page/:page"], :>, weights["/about"]
    assert_equal "/page/2", scenario.dig("actions", "/page/:page", "steps", 0, "get")
    assert_includes written, "# Left out /feed/:page: no record gives its :page."
    assert_match(%r{Left out: it worked at first.* 409.*\n.*POST /p/:id/claim}, written)
    assert_match(%r{did not show that it saved anything.\n.*POST /p/:id/refuse}, written)
    check(shop)
    assert_empty journal
  end

  def test_a_proposed_sign_in_that_the_app_ignores_is_not_kept
    share_gems(shop)
    change("app/controllers/application_controller.rb", "session[:customer])", "session[:customer]) && nil")
    run = paceline("init", shop)

    assert_nil scenario["sign_in"]
    assert_includes written, "# Left out: it needs a sign-in."
    assert_includes run.out, "export PACELINE_LOGIN and PACELINE_PASSWORD"
  end

  def test_a_recording_of_the_forum_plays_back
    account = CSV.read(File.join(FORUM, "accounts.csv"), headers: true).first
    env = {"PACELINE_PASSWORD" => account["password"], "PACELINE_API_TOKEN" => account["token"]}
    run = paceline("init", FORUM, "--from", "#{FIXTURES}/forum.har", "--config", "paceline.yml", env: env)

    assert_includes run.out, "The recording works on this app."
    refute_includes written(tmp), account["token"]
  end

  def test_a_log_is_grouped_by_the_apps_routes_and_falls_back_on_its_records
    share_gems(shop)
    log = write("log", %w[/products/kettle /products/tray /products/tray/orders/1 /bye].map { "method=GET path=#{_1} status=200\n" }.join)
    run = paceline("init", shop, "--from", log)

    assert_equal({"weight" => 2, "steps" => [{"get" => "/products/{{product}}"}]}, scenario.dig("actions", "/products/:id"))
    assert_equal ["/products/:id", "/products/:product_id/orders/:id"], scenario["actions"].keys
    assert_includes run.out, "signed in as `Customer.first`"
    check(shop)
    assert_empty journal
  end

  def test_a_wrong_password_leaves_the_users_as_guests
    share_gems(shop)
    run = paceline("init", shop, env: {"PACELINE_LOGIN" => "ann@example.com", "PACELINE_PASSWORD" => "mistyped"})

    assert_includes run.out, "The sign-in failed"
    assert_equal [nil, ["/", "/products/:id"]], [scenario["sign_in"], scenario["actions"].keys]
  end

  def test_a_devise_app_is_signed_in_to_without_a_password
    env = {"GEM_HOME" => File.join(CACHE, "devise"), "BUNDLE_PATH" => nil, "BUNDLE_FROZEN" => nil}
    File.write("#{shop}/Gemfile", "gem \"devise\", group: :devise\n", mode: "a")
    execute!("bundle", "install", env: env, chdir: shop)
    paceline("init", shop, env: env)

    assert_equal({"as" => "Customer.first"}, scenario["sign_in"])
    assert_equal ["/", "/products/:id", "/products/:product_id/orders/:id"], scenario["actions"].keys.sort
    check(shop, env: env)
  end

  def test_ordinary_users_are_chosen_over_devises_administrators
    env = {"GEM_HOME" => File.join(CACHE, "devise"), "BUNDLE_PATH" => nil, "BUNDLE_FROZEN" => nil}
    add_administrators
    execute!("bundle", "install", env: env, chdir: shop)
    paceline("init", shop, env: env.merge("PACELINE_LOGIN" => "ann@example.com", "PACELINE_PASSWORD" => "open sesame"))

    assert_equal({"get" => "/login"}, scenario["sign_in"].first)
    assert_includes scenario["actions"].keys, "/products/:product_id/orders/:id"
    add_sessions_of_the_generator
    run = paceline("init", shop, "--force", env: env)

    assert_equal({"as" => "Customer.first"}, scenario["sign_in"])
    assert_includes scenario["actions"].keys, "/products/:product_id/orders/:id"
    assert_includes run.out, "can also sign in `Admin.first`"
  end

  def test_redmine_gets_a_scenario_that_works
    FileUtils.cp(Dir.glob("#{ROOT}/examples/redmine/*"), tmp)
    account = CSV.read(File.join(tmp, "accounts.csv"), headers: true).first
    env = {"PACELINE_LOGIN" => account["login"], "PACELINE_PASSWORD" => account["password"], "GEM_PATH" => nil}
    paceline("init", "/usr/share/redmine", "--config", "paceline.yml", "--force", env: env)

    assert_empty %w[/issues /issues/:id /projects/:id] - scenario(tmp)["actions"].keys
    check("/usr/share/redmine", "--config", "paceline.yml", env: env)
  end

  private

  def change(file, old, new) = File.write("#{shop}/#{file}", File.read("#{shop}/#{file}").sub(old, new))

  def add_administrators
    File.write("#{shop}/Gemfile", "gem \"devise\", group: :devise\n", mode: "a")
    File.write("#{shop}/app/models/admin.rb", "class Admin < ActiveRecord::Base\n  devise :database_authenticatable\nend\n")
    change("app/models/customer.rb", /devise .*/, "")
    change("app/controllers/application_controller.rb", /defined.* : /, "")
    change("app/controllers/orders_controller.rb", /defined.* : /, "")
    change("config/routes.rb", /if defined.*?else/m, "devise_for :admins\n  begin")
    change("db/schema.rb", /^end/, "create_table(:admins) { |table| table.string :email, :encrypted_password }\nend")
    change("db/seeds.rb", /\z/, "Admin.create!(email: 'root@example.com', encrypted_password: 'x' * 60)\n")
  end

  def add_sessions_of_the_generator
    File.write("#{shop}/app/models/session.rb", "class Session < ActiveRecord::Base\n  belongs_to :customer\nend\n")
    change("app/models/customer.rb", /^end/, "has_many :sessions\nend")
    change("app/controllers/application_controller.rb", /Customer.find_by.*/, "Session.find_by(id: cookies.signed[:session_id])&.customer")
    change("db/schema.rb", /^end/, "create_table(:sessions) { |table| table.integer :customer_id }\nend")
  end
end
