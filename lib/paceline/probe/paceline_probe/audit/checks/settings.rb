# frozen_string_literal: true

module PacelineProbe
  module Audit
    # Settings that no production app should have. Only logging shows its cost in a
    # single warm request; for the others the message says what to measure.
    class Settings < Check
      register "settings"

      # YJIT is meant for production from this Ruby on.
      JIT_SINCE = "3.2"

      PLACES = {} #: Hash[Regexp, Check::lines]

      LOGGED = {
        "ActiveRecord" => [:sql], "ActionView" => [:render_partial, :render_collection]
      }.freeze #: Hash[String, Array[Symbol]]

      LOGGED.each do |library, events|
        Audit.around("#{library}::LogSubscriber", *events) do |trace, _, _, proceed|
          result, ms = trace.time { proceed.call }
          trace.notes(:logging) << ms
          result
        end
      end

      #: (Trace) -> Array[Check::hit]
      def hits(trace)
        [logging(trace), eager_loading, reloading, pool, jit, cache_store].compact
      end

      private

      #: (Trace) -> Check::hit?
      def logging(trace)
        return unless Rails.logger&.debug?

        message = "The log level is debug, so every query and partial is logged. " \
          "Set config.log_level to :info."
        hit(place(/\.log_level\b/), "log_level", message, trace.notes(:logging).sum(0.0))
      end

      #: () -> Check::hit?
      def eager_loading
        return if Rails.application.config.eager_load

        message = "Eager loading is off, so first requests load the code, " \
          "and workers share none of it. Set config.eager_load = true."
        hit(place(/\.eager_load\b/), "eager_load", message, nil)
      end

      #: () -> Check::hit?
      def reloading
        return if Rails.application.config.cache_classes

        message = "Reloading is on, so each request looks for changed files. " \
          "Set config.enable_reloading = false (before Rails 7.1, config.cache_classes = true)."
        hit(place(/\.(?:enable_reloading|cache_classes)\b/), "reloading", message, nil)
      end

      # Where the probe has raised the pool, its report has the app's own size.
      #
      #: () -> Check::hit?
      def pool
        size = REPORTED.keys.join[/^pool\t(\d+)/, 1]&.to_i || RailsApp.pool
        threads = Worker.server["threads"]
        return unless size && threads && size < threads

        message = "The database pool has #{size} connections for #{threads} threads, " \
          "so under load they wait for one. Raise the pool to #{threads} in config/database.yml."
        hit(place(/^\s*(?:pool|max_connections):/), "pool", message, nil)
      end

      #: () -> Check::hit?
      def jit
        return unless Jit.running == "off" && RubyVM.const_defined?(:YJIT, false)
        return if Gem::Version.new(RUBY_VERSION) < Gem::Version.new(JIT_SINCE)

        message = "No JIT is running, though this Ruby has YJIT. " \
          "See what it gains: paceline compare --vary jit=off,yjit"
        hit(place(/\.yjit\b/), "jit", message, nil)
      end

      #: () -> Check::hit?
      def cache_store
        if Rails.cache.is_a?(ActiveSupport::Cache::NullStore)
          message = "There is no cache store, so nothing is ever cached. Set config.cache_store."
          hit(place(/\.cache_store\b/), "cache", message, nil)
        elsif Rails.application.config.action_controller.perform_caching == false
          message = "Views are never cached. Set config.action_controller.perform_caching = true."
          hit(place(/controller\.perform_caching\b/), "cache", message, nil)
        end
      end

      # The line that sets it, in the first of the usual files that has one.
      #
      #: (Regexp) -> Check::lines
      def place(setting)
        files = %W[config/environments/#{Rails.env}.rb config/application.rb config/database.yml]
        PLACES[setting] ||= files.flat_map { |file| last_match(file, setting) }.first(1)
      end

      #: (String, Regexp) -> Check::lines
      def last_match(file, setting)
        path = Rails.root.join(file)
        return [] unless File.file?(path)

        index = File.read(path).scrub.lines.rindex { |line| line.sub(/#.*/, "").match?(setting) }
        index ? [[file, index + 1]] : []
      end
    end
  end
end
