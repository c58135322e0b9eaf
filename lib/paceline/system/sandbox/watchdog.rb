# frozen_string_literal: true

require "fileutils"

module Paceline
  module Sandbox
    # Runs as a process of its own, without the rest of the library. It cleans up when its pipe
    # from Paceline closes. That also happens after `kill -9`, which Paceline cannot handle.
    class Watchdog
      # Every process that Paceline starts has this variable, and its children inherit it. So a
      # process can be found even if it has left its process group, as a daemon does.
      MARK = "PACELINE_MARK"

      # @rbs @folders: Array[String]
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
        @folders = [dir]
        @token = token
      end

      # Each line names a process group that has started (+ID) or ended (-ID),
      # or one more folder, in quotes.
      #
      #: (IO) -> void
      def watch(pipe)
        %w[INT TERM HUP].each { |name| Signal.trap(name, "IGNORE") }
        groups = [] #: Array[Integer]
        pipe.each_line(chomp: true) do |line|
          case line[0]
          when "+" then groups << -line.to_i
          when "-" then groups.delete(line.to_i)
          else @folders << line.undump
          end
        end
        clean_up(groups)
      end

      private

      # An app may have made folders that their owner cannot write to.
      #
      #: (Array[Integer]) -> void
      def clean_up(groups)
        20.times do
          Watchdog.signal("KILL", groups.shift(groups.size) + Watchdog.marked(@token))
          FileUtils.rm_rf(@folders)
          left = @folders.select { |folder| File.exist?(folder) }
          break if left.empty? && Watchdog.marked(@token).empty?

          system("/bin/chmod", "-R", "u+rwX", *left) if left.any?
          sleep 0.1
        end
      end
    end
  end
end
