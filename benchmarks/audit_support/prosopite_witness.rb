# frozen_string_literal: true

# Loaded into an app beside the audit, so that Prosopite, at its defaults, scans the very same requests.
# It writes a line of JSON for each N+1 to the file that PROSOPITE_FINDINGS names.
module ProsopiteWitness
  def call(env)
    require "prosopite"
    response = nil
    found = Prosopite.n_plus_one_queries { response = super }
    lines = found.map do |one|
      place = one[:call_stack].first.to_s[/\A[^:]+:\d+/]
      "#{{place: place, queries: one[:queries].size, path: env["ORIGINAL_FULLPATH"], stack: one[:call_stack].first(6), sql: one[:queries].first}.to_json}\n"
    end
    File.write(ENV.fetch("PROSOPITE_FINDINGS"), lines.join, mode: "a")
    response
  end
end

PacelineProbe::Hooks.on("Rails::Application") { |application| application.prepend(ProsopiteWitness) }
