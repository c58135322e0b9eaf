# frozen_string_literal: true

require "yaml"
require_relative "end_to_end"
require_relative "store_servers"

# Gives one test its database servers, and apps that use them.
module StoreServers
  def postgresql(*settings) = (@postgresql ||= Postgresql.new(*settings))

  def newest_postgresql = (@postgresql ||= NewestPostgresql.new)

  def mariadb(*settings) = (@mariadb ||= Mariadb.new(*settings))

  # The block leaves the databases as they were, with someone connected, and leaves no others.
  def assert_only_read(server, *databases, &block)
    state = -> { [server.databases, *databases.map { |name| server.dump(name) }] }
    before = state.call
    server.in_use(databases.first, &block).tap { assert_equal before, state.call }
  end

  # A small Rails app. `code` answers each request, and `files` are added to it.
  def multi_db_app(code, databases:, config: "", boot: "", files: {})
    app = File.dirname(write("app/paceline.yml", config))
    write("app/config/database.yml", YAML.dump(JSON.parse(databases.to_json)))
    write("app/config/application.rb", <<~RUBY)
      gem "railties", "~> 7.2"
      %w[rails active_record/railtie active_job/railtie action_controller/railtie].each { |name| require name }
      #{boot}
      def note(*words) = File.write(ENV.fetch("JOURNAL"), "\#{words.join(" ")}\\n", mode: "a")

      class Small < Rails::Application
        config.load_defaults 7.2
        config.eager_load = false
        config.active_record.dump_schema_after_migration = false
      end
    RUBY
    write("app/config/environment.rb", "require_relative 'application'\nRails.application.initialize!")
    write("app/config/routes.rb", "Rails.application.routes.draw { root to: ->(env) { [200, {}, [begin\n#{code}\nend.to_s]] } }")
    write("app/config.ru", "require_relative 'config/environment'\nrun Rails.application")
    write("app/Rakefile", "require_relative 'config/application'\nRails.application.load_tasks")
    write("app/rake.rb", "require 'rake'\nRake.application.run")
    files.each { |name, content| write("app/#{name}", content) }
    app
  end

  def after_teardown
    [@postgresql, @mariadb].compact.each(&:stop)
  ensure
    super
  end
end
