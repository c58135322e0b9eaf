# frozen_string_literal: true

require "active_support/core_ext/file/atomic"
require "fileutils"

module Paceline
  module Init
    # The file that `paceline init` writes.
    class OutputFile
      attr_reader :path #: String

      # @rbs @app_config: String?
      # @rbs @force: bool

      #: (String, String?, force: bool) -> void
      def initialize(dir, config, force:)
        usual = Plan::Experiment::FILES.map { |name| File.join(dir, name) }
        @app_config = usual.find { |file| File.file?(file) }
        @path = config ? File.expand_path(config) : @app_config || usual.fetch(0)
        @force = force
      end

      # Raises if the file cannot be written. `source` is the file to import, if there is one.
      #
      #: (String?) -> void
      def check(source)
        if File.directory?(path)
          raise InputError.new("#{path} is a folder.", code: :cannot_write, file: path,
            remedy: "Give --config the name of a file.")
        end
        if source && File.identical?(source, path)
          raise InputError.new("#{path} is the file to import.", code: :bad_usage, file: path,
            remedy: "Name another with --config.")
        end
        if File.exist?(path) && !@force
          raise InputError.new("#{path} exists.", code: :already_exists, file: path,
            remedy: "Add --force to replace it, or name another file with --config.")
        end

        folder = File.dirname(path)
        folder = File.dirname(folder) until File.exist?(folder)
        unless File.directory?(folder) && File.writable?(folder)
          raise InputError.new("Cannot write to #{folder}.", code: :cannot_write, file: folder,
            remedy: "Name another place with --config.")
        end
      end

      # The keys of an earlier file that prepare the app. Without them, it may have no data.
      #
      #: () -> Hash[String, Draft::setting]
      def inherited_keys
        earlier = File.file?(path) ? path : @app_config
        return {} unless earlier

        nodes = Plan::Config.read(earlier).slice(*Plan::App::KEYS.keys)
        nodes.reject { |_, node| tied_to_other_folder?(node) }.transform_values { plain(_1) }
      rescue InputError
        {}
      end

      # The file appears whole or not at all.
      #
      #: (String) -> void
      def write(text)
        if text.bytesize > Plan::YamlFile::LIMIT_MB << 20
          raise InputError.new("The scenario would be over the #{Plan::YamlFile::LIMIT_MB} " \
            "MB that a config file may have.", code: :too_large,
            remedy: "Import a shorter recording.")
        end

        check(nil)
        target = File.exist?(path) ? File.realpath(path) : path
        if File.exist?(target) && !File.file?(target)
          raise InputError.new("#{path} is no ordinary file.", code: :cannot_write, file: path,
            remedy: "Name another with --config.")
        end

        FileUtils.mkdir_p(File.dirname(target))
        File.atomic_write(target) { |file| file.write(text) }
      rescue SystemCallError => error
        raise InputError.new("Cannot write #{path}: #{Error.reason(error)}.", code: :cannot_write,
          file: path, remedy: "Name another place with --config.")
      end

      private

      # PACELINE_CONFIG_DIR would point to the wrong place if the key moved to another folder.
      #
      #: (Plan::Node) -> bool
      def tied_to_other_folder?(node)
        return false if File.dirname(node.path) == File.dirname(path)

        plain(node).to_s.include?("PACELINE_CONFIG_DIR")
      end

      #: (Plan::Node) -> Draft::setting
      def plain(node)
        return node.entries.transform_values(&:text) if node.map?

        node.list? ? node.items.map(&:text) : node.text
      end
    end
  end
end
