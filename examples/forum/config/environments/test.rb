Rails.application.configure do
  config.enable_reloading = false
  config.eager_load = true
  config.cache_store = :null_store
  config.action_dispatch.show_exceptions = :rescuable
  config.action_controller.allow_forgery_protection = false
  config.active_support.deprecation = :raise
end
