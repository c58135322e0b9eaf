# frozen_string_literal: true

module PacelineProbe
  # What is really running in this process.
  module Observation
    GC_KEYS = [
      :minor_gc_count, :major_gc_count, :total_allocated_objects, :time, :heap_live_slots
    ].freeze #: Array[Symbol]

    class << self
      #: () -> Hash[String, untyped]
      def facts
        {
          "gems" => gems, "database" => Databases.adapter, "bootsnap" => bootsnap?,
          "boot_profile" => BootProfile.result,
          "rails" => RailsApp.application && ::Rails.version.to_s,
          "pool" => RailsApp.pool, "hosts" => RailsApp.hosts
        }.merge(interpreter).merge(Worker.server)
      end

      # The part of that which any Ruby process has.
      #
      #: () -> Hash[String, untyped]
      def interpreter
        loaded = libraries
        {
          "ruby_path" => RbConfig.ruby, "ruby_flags" => build_flags,
          "pid" => Process.pid, "ruby" => RUBY_VERSION, "ruby_description" => RUBY_DESCRIPTION,
          "jit" => Jit.running,
          "allocator" => allocator(loaded), "libraries" => loaded,
          "env" => ENV.to_hash, "cwd" => Dir.pwd
        }
      end

      # Cheap enough to ask between slices.
      #
      #: () -> Hash[String, untyped]
      def counters
        stat = GC.stat
        GC_KEYS.map { |key| [key.to_s, stat[key]] }.to_h.merge("jit_bytes" => Jit.code_size)
      end

      private

      #: () -> bool
      def bootsnap?
        defined?(Bootsnap::LoadPathCache) ? !Bootsnap::LoadPathCache.load_path_cache.nil? : false
      end

      #: () -> Hash[String, String]
      def build_flags
        %w[configure_args CFLAGS optflags].map { |name| [name, RbConfig::CONFIG[name].to_s] }.to_h
      end

      #: () -> Hash[String, Array[String]]
      def gems
        Gem.loaded_specs.map do |name, spec|
          [name, [spec.version.to_s, spec.full_gem_path.to_s]]
        end.to_h
      end

      #: () -> Array[String]?
      def libraries
        return unless File.readable?("/proc/self/maps")

        executable = File.read("/proc/self/maps").scrub.lines.grep(/ r-xp /)
        executable.map { |line| line.chomp[%r{/.*}] }.compact.uniq
      end

      #: (Array[String]?) -> String
      def allocator(loaded)
        return "unknown" unless loaded

        replacement = loaded.join("\n")[%r{/lib(jemalloc|tcmalloc|mimalloc)[^/\n]*$}, 1]
        replacement || (RUBY_PLATFORM.include?("musl") ? "musl" : "glibc")
      end
    end
  end
end
