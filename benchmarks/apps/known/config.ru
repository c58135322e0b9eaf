# frozen_string_literal: true

# An app whose cost is known. WORK is its CPU time in a response and AFTER that
# after the response, both in milliseconds. One request in ONE_IN, at random,
# also pauses for PAUSE milliseconds.
work, after, pause, one_in = %w[WORK AFTER PAUSE ONE_IN].map { |name| ENV[name].to_f }

burn = lambda do |milliseconds|
  stop = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID, :float_millisecond) + milliseconds
  nil while Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID, :float_millisecond) < stop
end

# UNITS is the other way to give work: a count of steps, so that a slower core takes longer.
units = ENV["UNITS"].to_i

run lambda { |env|
  burn.call(work)
  step = 0
  step += 1 while step < units
  sleep(pause / 1000) if pause.positive? && rand(one_in.to_i).zero?
  env["rack.after_reply"] << -> { burn.call(after) } if after.positive?
  [200, {"content-type" => "text/plain", "content-length" => "2"}, ["ok"]]
}
