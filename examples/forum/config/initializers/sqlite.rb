# Rails 7.2 waits for a locked SQLite database without releasing the GVL, so the thread that holds
# the lock cannot finish and the waiting one times out. This handler sleeps in Ruby instead.
module SqliteBusyHandler
  private

  def configure_connection
    super
    @raw_connection.busy_handler_timeout = Integer(@config.fetch(:timeout, 5000))
  end
end

ActiveSupport.on_load(:active_record_sqlite3adapter) { prepend SqliteBusyHandler }
