require_relative "boot"

require "rails"
require "active_record/railtie"
require "action_controller/railtie"
require "action_view/railtie"
require "action_cable/engine" if ENV["FORUM_LIVE"]
require "rails/test_unit/railtie"

Bundler.require(*Rails.groups)

module Forum
  class Application < Rails::Application
    config.load_defaults 7.2
    config.filter_parameters += %i[password token]
  end
end
