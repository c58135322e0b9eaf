# frozen_string_literal: true

module PacelineProbe
  # Asks the allocator how much it has handed out. The resident size cannot tell
  # that from fragmentation, and hides a leak for as long as it fits into holes.
  # Fiddle comes with Ruby, and is loaded only when asked, long after the app's gems.
  module Malloc
    # @rbs self.@fiddle: untyped
    # @rbs self.@functions: Hash[String, untyped]

    @functions = {}

    class << self
      # The bytes in use, and those that the allocator holds. Nil where it cannot say.
      #
      #: (String) -> Array[Integer]?
      def bytes(allocator)
        case allocator
        when "glibc" then glibc
        when "jemalloc" then jemalloc
        end
      rescue StandardError, LoadError
        nil
      end

      private

      # The totals of all arenas come last.
      #
      #: () -> Array[Integer]
      def glibc
        path = File.join(SETTINGS["folder"], "#{Process.pid}.malloc")
        stream = call("fopen", "#{path}\0", "w\0")
        raise IOError if stream == 0

        call("malloc_info", 0, stream)
        call("fclose", stream)
        totals = File.read(path).rpartition("</heap>").last
        size = lambda do |type|
          Integer(totals[/type="#{type}"[^>]* size="(\d+)"/, 1].to_s)
        end #: ^(String) -> Integer
        held = size.call("current") + size.call("mmap")
        [held - size.call("fast") - size.call("rest"), held]
      end

      # Its statistics are brought up to date by a write to "epoch".
      #
      #: () -> Array[Integer]
      def jemalloc
        call("mallctl", "epoch\0", 0, 0, [1].pack("Q"), 8)
        %w[allocated resident].map do |name|
          value = [0].pack("Q")
          code = call("mallctl", "stats.#{name}\0", value, [8].pack("Q"), 0, 0)
          raise IOError unless code & 0xFFFFFFFF == 0

          numbers = value.unpack("Q") # Ruby 2.3 has no unpack1.
          numbers.fetch(0).to_s.to_i
        end
      end

      # Every argument is a pointer, or an integer that fits into one.
      #
      #: (String, *untyped) -> Integer
      def call(name, *arguments)
        word = fiddle::TYPE_VOIDP
        @functions[name] ||= fiddle::Function.new(
          fiddle::Handle::DEFAULT[name], [word] * arguments.size, fiddle::TYPE_INTPTR_T
        )
        @functions[name].call(*arguments)
      end

      # From Ruby 4.0, Bundler hides it from an app that does not name it.
      #
      #: () -> untyped
      def fiddle
        @fiddle ||= begin
          unless Object.const_defined?(:Fiddle) || RUBY_VERSION < "4"
            folders = "#{Gem.default_dir}/{gems/fiddle-*/lib,extensions/*/*/fiddle-*}"
            $LOAD_PATH.concat(Dir.glob(folders))
          end
          require "fiddle"
          Object.const_get(:Fiddle)
        end
      end
    end
  end
end
