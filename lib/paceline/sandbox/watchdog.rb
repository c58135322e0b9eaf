# frozen_string_literal: true

require "fileutils"

module Paceline
  module Sandbox
    # Runs as a process of its own, and cleans up when its pipe from Paceline
    # closes. That happens also after `kill -9`, which Paceline cannot handle.
    class Watchdog
      # Every process that Paceline starts has this variable, and passes it on. It
      # finds those that left their process group, as daemons do.
      MARK = "PACELINE_MARK"

      # @rbs @dir: String
      # @rbs @token: String

      # The processes whose mark starts with the token.
      #
      #: (String) -> Array[Integer]
      def self.marked(token)
        Dir.glob("[0-9]*", base: "/proc").map(&:to_i).select do |pid|
          File.binread("/proc/#{pid}/environ").include?("#{MARK}=#{token}")
        rescue SystemCallError
          false
        end
      end

      # A negative id is a process group.
      #
      #: (String, Array[Integer]) -> void
      def self.signal(name, ids)
        ids.each do |id|
          Process.kill(name, id)
        rescue Errno::ESRCH, Errno::EPERM
          next
        end
      end

      #: (String, String) -> void
      def initialize(dir, token)
        @dir = dir
        @token = token
      end

      # Each line names a process group that has started (+ID) or ended (-ID).
      #
      #: (IO) -> void
      def watch(pipe)
        %w[INT TERM HUP].each { |name| Signal.trap(name, "IGNORE") }
        groups = [] #: Array[Integer]
        pipe.each_line { |line| line.start_with?("+") ? groups << -line.to_i : groups.delete(line.to_i) }
        20.times do
          Watchdog.signal("KILL", groups.shift(groups.size) + Watchdog.marked(@token))
          FileUtils.rm_rf(@dir)
          break unless File.exist?(@dir) || Watchdog.marked(@token).any?

          sleep 0.1
        end
      end
    end
  end
end
