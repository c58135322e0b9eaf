# frozen_string_literal: true

require "fileutils"

module Paceline
  module Init
    # The file that `paceline init` writes.
    class Destination
      attr_reader :path #: String

      # @rbs @own: String?
      # @rbs @force: bool

      #: (String, String?, force: bool) -> void
      def initialize(dir, config, force:)
        @own = Plan::Experiment::FILES.map { |name| File.join(dir, name) }.find { |file| File.file?(file) }
        @path = config ? File.expand_path(config) : @own || File.join(dir, Plan::Experiment::FILES.fetch(0))
        @force = force
      end

      # Fails before any work is done, rather than after it.
      #
      #: (String?) -> void
      def check(source)
        raise InputError, "#{path} is a folder. Give --config the name of a file." if File.directory?(path)
        if source && File.identical?(source, path)
          raise InputError, "#{path} is the file to import. Name another with --config."
        end
        if File.exist?(path) && !@force
          raise InputError, "#{path} exists. Add --force to replace it, or name another file with --config."
        end

        folder = File.dirname(path)
        folder = File.dirname(folder) until File.exist?(folder)
        unless File.directory?(folder) && File.writable?(folder)
          raise InputError, "Cannot write to #{folder}. Name another place with --config."
        end
      end

      # How an earlier file got the app ready. Without that, it may have no data.
      #
      #: () -> Hash[String, untyped]
      def inherited_keys
        earlier = File.file?(path) ? path : @own
        return {} unless earlier

        nodes = Plan::Config.read(earlier).slice(*Plan::App::KEYS.keys)
        keys = nodes.transform_values { |node| plain(node) }
        keys.reject { |key, value| value.to_s.include?("PACELINE_CONFIG_DIR") && File.dirname(nodes.fetch(key).path) != File.dirname(path) }
      rescue InputError
        {}
      end

      # The file appears whole or not at all.
      #
      #: (String) -> void
      def write(text)
        if text.bytesize > Plan::YamlFile::LIMIT_MB << 20
          raise InputError, "The scenario would be over the #{Plan::YamlFile::LIMIT_MB} MB " \
            "that a config file may have. Import a shorter recording."
        end

        check(nil)
        target = File.exist?(path) ? File.realpath(path) : path
        if File.exist?(target) && !File.file?(target)
          raise InputError, "#{path} is no ordinary file. Name another with --config."
        end

        FileUtils.mkdir_p(File.dirname(target))
        File.open("#{target}.#{Process.pid}.part", "wb", File.exist?(target) ? File.stat(target).mode : 0o666) { |file| file.write(text) }
        File.rename("#{target}.#{Process.pid}.part", target)
      rescue SystemCallError => error
        FileUtils.rm_f("#{target}.#{Process.pid}.part")
        raise InputError, "Cannot write #{path}: #{Error.reason(error)}. Name another place with --config."
      end

      private

      #: (Plan::Node) -> untyped
      def plain(node)
        return node.entries.transform_values(&:text) if node.map?

        node.list? ? node.items.map(&:text) : node.text
      end
    end
  end
end
