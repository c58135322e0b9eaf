# frozen_string_literal: true

require "support/generated_apps"

class DeviseTest < EndToEnd
  include GeneratedApps

  ACTIONS = <<~YAML.gsub(/^/, "  ")
    actions:
      write:
        steps:
          - get: /posts/new
            expect: { text: Signed in as b@example.com }
          - submit: form
            with: { "post[title]": "{{words 4}}" }
            expect: { text: "{{words 4}}" }
  YAML

  def test_sign_in_as_gives_the_session_of_that_user
    run = assert_unchanged(shop) { check(shop, *config("  sign_in: { as: 'User.find_by(email: \"b@example.com\")' }\n")) }

    assert_match(%r{ok +POST /posts -> 30\d}, run.out)
  end

  def test_the_form_signs_in_and_the_new_csrf_token_is_used
    assert_match(%r{ok +POST /posts -> 30\d}, check(shop, *config(form("hunter2hunter2"))).out)
  end

  def test_a_wrong_password_stops_the_run
    assert_includes check(shop, *config(form("not-the-one")), status: 3).err, "User 1 could not sign in"
  end

  def test_without_a_sign_in_the_bounce_is_a_failure
    assert_includes check(shop, "--path", "/posts", status: 3).out, "sent the user to its sign-in page"
  end

  private

  def form(password) = <<~YAML.gsub(/^/, "  ")
    sign_in:
      - get: /users/sign_in
      - submit: form
        with: { "user[email]": b@example.com, "user[password]": #{password} }
  YAML

  def config(sign_in) = ["--config", write("paceline.yml", "scenario:\n#{sign_in}#{ACTIONS}")]

  def shop
    generated_app("shop", "--minimal") do |app|
      bundle(app, "add", "devise")
      [%w[devise:install], %w[devise user], %w[scaffold post title]].each { |arguments| rails(app, "generate", *arguments) }
      edit("#{app}/config/routes.rb", /# root "posts#index"/, 'root "posts#index"')
      edit("#{app}/app/controllers/posts_controller.rb", /^class .*\n/, "\\0  before_action :authenticate_user!\n")
      edit("#{app}/app/views/posts/new.html.erb", /\A/, "Signed in as <%= current_user.email %>\n")
      rails(app, "db:migrate")
      rails(app, "runner", '%w[a b].each { User.create!(email: it + "@example.com", password: "hunter2hunter2") }')
    end
  end
end
