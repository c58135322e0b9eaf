# frozen_string_literal: true

module PacelineProbe
  # Where a boot's time and memory go, by gem and by initializer. It is on only
  # in a boot that is not timed. Each part is charged without the parts inside it.
  module BootProfile
    # By kind and name: seconds and bytes.
    TOTALS = {"files" => {}, "initializers" => {}} #: Hash[String, Hash[String, Array[Float]]]
    STACKS = {"files" => [], "initializers" => []} #: Hash[String, Array[Array[Float]]]

    class << self
      # Rows of a name, seconds and megabytes, or nil in an ordinary boot.
      #
      #: () -> Hash[String, Array[Array[untyped]]]?
      def result
        return unless SETTINGS["boot_profile"]

        gems = TOTALS["files"].to_a.group_by { |path, _| owner(path) }.map do |name, files|
          [name, files.map { |_, cost| cost }.transpose.map { |costs| costs.reduce(:+) }]
        end
        {"gems" => rows(gems), "initializers" => rows(TOTALS["initializers"].to_a)}
      end

      # `name` is asked afterwards, as only then is it known which file a `require` loaded.
      #
      #: (String, ^(untyped) -> String?) { () -> untyped } -> untyped
      def charge(kind, name)
        return yield unless Thread.current == Thread.main

        stack = STACKS[kind] << [0.0, 0.0]
        before = now
        value = yield
      ensure
        record(kind, stack, before, name.call(value)) if stack && before
      end

      # Bundler calls Kernel.require, which other gems wrap by aliases. With a
      # prepended module, those would call each other without end.
      #
      #: () -> void
      def wrap_kernel
        original = Kernel.method(:require)
        Kernel.define_singleton_method(:require) do |path|
          BootProfile.charge("files", LOADED) { original.call(path) }
        end
      end

      private

      #: (String, Array[Array[Float]], Array[Float], String?) -> void
      def record(kind, stack, before, name)
        inner = stack.pop || []
        whole = now.zip(before).map { |after, start| after - start.to_f }
        TOTALS[kind][name] ||= [0.0, 0.0] if name
        total = name && TOTALS[kind][name]
        whole.each_with_index do |cost, index|
          total[index] += cost - inner[index] if total
          stack[-1][index] += total ? cost : inner[index] if stack.any?
        end
      end

      #: () -> Array[Float]
      def now
        pages = File.exist?("/proc/self/statm") ? File.read("/proc/self/statm").split[1].to_i : 0
        [Process.clock_gettime(Process::CLOCK_MONOTONIC), pages * 4096.0]
      end

      #: (String) -> String
      def owner(path)
        name, = Gem.loaded_specs.find do |_, spec|
          path.start_with?("#{spec.full_gem_path}/") && spec.full_gem_path != Dir.pwd
        end
        name || (path.start_with?("#{Dir.pwd}/") ? "(the app)" : "(Ruby's library)")
      end

      #: (Array[untyped]) -> Array[Array[untyped]]
      def rows(costs)
        unsorted = costs.map do |name, (seconds, bytes)|
          [name, seconds.round(4), (bytes / 1_048_576).round(2)]
        end
        unsorted.sort_by { |row| -row[1] }
      end
    end

    LOADED = ->(loaded) { $LOADED_FEATURES.last if loaded } #: ^(untyped) -> String?

    # Included in Object, so that it comes before Kernel's methods.
    module Requiring
      private

      #: (String) -> bool
      def require(path)
        BootProfile.charge("files", LOADED) { super } # steep:ignore
      end
    end

    # One of Rails' initializers.
    module Initializing
      #: (*untyped) -> untyped
      def run(*arguments)
        BootProfile.charge("initializers", ->(_) { name.to_s }) { super } # steep:ignore
      end
    end

    # One file of config/initializers.
    module Configuring
      private

      #: (String) -> untyped
      def load_config_initializer(path)
        short_name = ->(_) { path[%r{config/initializers/.*}] || path }
        BootProfile.charge("initializers", short_name) { super } # steep:ignore
      end
    end

    if SETTINGS["boot_profile"]
      Object.include(Requiring)
      Hooks.on("Bundler::Runtime") do |runtime|
        Hooks.before(runtime, :require) { BootProfile.wrap_kernel }
      end
      Hooks.on("Rails::Initializable::Initializer") do |initializer|
        Hooks.patch(initializer, Initializing)
      end
      Hooks.on("Rails::Engine") { |engine| Hooks.patch(engine, Configuring) }
    end
  end
end
