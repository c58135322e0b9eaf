# frozen_string_literal: true

require "socket"

# Adds the cost that PLANT names to each request of an app.
class Plants
  TABLE = (Array.new(4_000_000) { |index| (index * 1_000_003 + 7) % 4_000_000 } if ENV["PLANT"] == "working_set")

  def initialize(app)
    @app = app
    @plant = ENV.fetch("PLANT", "none")
    @place = 0
  end

  def call(env)
    send(@plant)
    @app.call(env)
  end

  private

  def none = nil

  def cpu = 40_000.times { |step| step * step }

  def nap = sleep(0.002)

  def garbage = Array.new(10_000) { |step| "string #{step}" }

  # Each read tells where the next one is, among 32 MB.
  def working_set = 8000.times { @place = TABLE[@place] }

  def other_process
    @socket ||= TCPSocket.new("127.0.0.1", ENV.fetch("OTHER_PORT"))
    @socket.puts("work")
    @socket.gets
  end

  def queries
    Rails.application.executor.wrap { 10.times { |id| Topic.where(id: id).pick(:title) } }
  end
end
