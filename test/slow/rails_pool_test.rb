# frozen_string_literal: true

require "support/generated_apps"
require "yaml"

# Rails 8.1 has three keys for the pool's size, and refuses some pairs of them.
class RailsPoolTest < EndToEnd
  include GeneratedApps

  # Each database's keys, and the size that it must have under eight threads.
  POOLS = {
    "primary" => [{}, "8"],
    "old" => [{"pool" => 2}, "8"],
    "both" => [{"pool" => 2, "max_connections" => 2}, "8"],
    "least" => [{"min_connections" => 1}, "8"],
    "large" => [{"min_connections" => 1, "max_connections" => 9}, "9"],
    "unlimited" => [{"max_connections" => -1}, "nil"]
  }.freeze

  def test_the_pool_is_raised_whichever_keys_set_it
    app = "#{tmp}/app".tap { FileUtils.cp_r(generated_app("plain", "--minimal") {}, _1) }
    databases = POOLS.to_h do |name, (keys, _)|
      [name, keys.merge("adapter" => "sqlite3", "database" => "storage/#{name}.sqlite3")]
    end
    write("app/config/database.yml", {"production" => databases}.to_yaml)
    write("app/config/routes.rb", <<~RUBY)
      sizes = ->(_) do
        configs = ActiveRecord::Base.configurations.configs_for(env_name: "production")
        File.write(ENV["JOURNAL"], configs.map { _1.max_connections.inspect }.join(" "))
        [200, {}, ["ok"]]
      end
      Rails.application.routes.draw { root to: sizes }
    RUBY
    check(app, "--set", "threads=8")

    assert_equal [POOLS.values.map(&:last)], journal
  end
end
