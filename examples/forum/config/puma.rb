thread_count = Integer(ENV.fetch("RAILS_MAX_THREADS", 3))
threads thread_count, thread_count

port ENV.fetch("PORT", 3000)
pidfile ENV["PIDFILE"] if ENV["PIDFILE"]
