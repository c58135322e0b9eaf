# frozen_string_literal: true

require_relative "hooks"
require_relative "samplers/sampler"

module PacelineProbe
  # Runs a profiler over the requests of a worker, over a boot, or over a whole
  # command. Each stretch leaves a file in a folder, where Paceline finds it.
  module Profiler
    OPTIONS = SETTINGS["profiler"] #: Hash[String, untyped]

    # @rbs self.@sampler: Sampler?
    # @rbs self.@pid: Integer?

    class << self
      #: () -> Sampler?
      def running
        @sampler if @pid == Process.pid
      end

      #: () -> void
      def start
        sampler = Sampler.for(OPTIONS)
        sampler.start
        @pid = Process.pid
        @sampler = sampler
      end

      # Whether it was running.
      #
      #: () -> bool
      def finish
        sampler = running or return false
        @sampler = nil
        path = File.join(OPTIONS["folder"], "#{Process.pid}-#{(sampler.now * 1000).to_i}")
        File.binwrite("#{path}.part", Marshal.dump(sampler.finish))
        File.rename("#{path}.part", "#{path}.recording")
        true
      end

      # Ends the stretch before the block, and begins another after it.
      #
      #: () { () -> untyped } -> untyped
      def pause
        resume = finish
        yield
      ensure
        start if resume
      end
    end

    # No profiler survives a fork, so each side begins anew.
    module Forking
      #: () -> Integer
      def _fork
        Profiler.pause { super } # steep:ignore
      end
    end

    # StackProf's timer would outlive an exec, and its signal would kill the new program.
    module Replacing
      #: (*untyped) -> void
      def exec(*_arguments)
        Profiler.pause { super } # steep:ignore
      end
    end

    # The same for a bare `exec`. Included in Object, so that it comes before Kernel's.
    module BareReplacing
      private

      #: (*untyped) -> void
      def exec(*_arguments)
        Profiler.pause { super } # steep:ignore
      end
    end

    if OPTIONS["scope"] == "requests"
      require_relative "requests"
      Worker::QUESTIONS["profile"] = lambda do |*arguments|
        case arguments.first
        when "load" then Sampler.for(OPTIONS)
        when "start" then start
        else finish
        end
        {"running" => !running.nil?}
      end
    elsif OPTIONS["ruby"] == RUBY_VERSION
      # The profiler is compiled for one Ruby, and a command may start others.
      Hooks.patch(Process.singleton_class, Forking) if Process.respond_to?(:_fork)
      [Kernel, Process].each { |owner| Hooks.patch(owner.singleton_class, Replacing) }
      Object.include(BareReplacing)
      (OPTIONS["scope"] == "boot") ? Worker::AT_START << -> { finish } : at_exit { finish }
      start
    end
  end
end
