# frozen_string_literal: true

require_relative "generated_apps"

# A new Rails 8.1 app with Turbo, the generated sign-in, one user and a scaffold of posts.
module GeneratedBlog
  include GeneratedApps

  WITNESS = <<~'RUBY'
    ActiveSupport::Notifications.subscribe("process_action.action_controller") do |event|
      File.write(ENV["JOURNAL"], "#{ENV["NAME"]} #{RubyVM::YJIT.enabled?} #{event.payload[:request].ssl?}\n", mode: "a")
    end
  RUBY

  private

  def blog
    generated_app("my blog") do |app|
      rails(app, "generate", "authentication")
      rails(app, "generate", "scaffold", "post", "title", "body:text")
      edit("#{app}/config/routes.rb", /# root "posts#index"/, 'root "posts#index"')
      edit("#{app}/config/environments/production.rb", /(?:# )?(config\.(force|assume)_ssl = true)/, '\1')
      rails(app, "db:migrate")
      rails(app, "runner", 'User.create!(email_address: "a@example.com", password: "hunter2hunter2")')
      write("#{app}/config/initializers/witness.rb", WITNESS)
    end
  end
end
