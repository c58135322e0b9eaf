# frozen_string_literal: true

require "fileutils"

module Paceline
  module Sandbox
    module Warden
      # Sets up a new mount namespace. Everything is read-only, except for the writable paths and
      # the overlays. Writes to an overlay go to the variant's CopyOnWriteLayer.
      class Mounts
        BIND = 4096
        RECURSIVE_BIND = BIND | 16_384
        AT_RECURSIVE = 0x8000
        READ_ONLY = 1

        # Without `volatile`, the whole disk is flushed at the end of each boot.
        OVERLAY = "userxattr,volatile"

        # @rbs @overlays: Hash[String, String]
        # @rbs @writable: Array[String]
        # @rbs @sockets: Array[String]

        # A socket cannot be reached through an overlay, so `sockets` are put back on top.
        # A writable path gets no overlay of its own: its bind mount would bring that along.
        #
        #: (Hash[String, String], writable: Array[String], sockets: Array[String]) -> void
        def initialize(overlays, writable:, sockets:)
          @writable = writable.select { |path| File.exist?(path) }
          @overlays = overlays.reject do |folder, _|
            @writable.any? { |path| "#{folder}/".start_with?("#{path}/") }
          end
          @sockets = sockets.select { |path| File.socket?(path) }
        end

        # All paths are opened first, as each mount hides what is below it.
        #
        #: () -> void
        def arrange
          layers = @overlays.to_h { |folder, layer| [folder, open_layers(folder, layer)] }.compact
          kept = (@writable + @sockets).to_h { |path| [path, Linux.open(path)] }
          covered = layers.select { |folder, handles| cover(folder, handles) }.keys
          kept.each { |path, handle| mount(name(handle), path, "none", RECURSIVE_BIND) }
          set("/", AT_RECURSIVE, add: READ_ONLY)
          (covered + @writable).each { |path| make_writable(path) }
          [*layers.values.flatten, *kept.values].each(&:close)
        end

        private

        # Other programs' temporary folders come and go.
        #
        #: (String, String) -> Array[File]?
        def open_layers(folder, layer)
          [folder, "#{layer}/upper", "#{layer}/work"].map { |path| Linux.open(path) }
        rescue SystemCallError
          nil
        end

        # A folder that cannot be covered, as on some file systems, stays read-only.
        # An overlay makes folders that their owner could not remove.
        #
        #: (String, Array[File]) -> bool
        def cover(folder, handles)
          lower, upper, work = handles.map { |handle| name(handle) }
          options = "lowerdir=#{lower},upperdir=#{upper},workdir=#{work},#{OVERLAY}"
          mount("overlay", folder, "overlay", 0, options)
          FileUtils.chmod_R(0o700, "#{work}/work")
          true
        rescue SystemCallError
          false
        end

        # A mount that is hidden or gone, or that was read-only from the start, stays as it is.
        #
        #: (String) -> void
        def make_writable(path)
          set(path, 0, remove: READ_ONLY)
        rescue Errno::EINVAL, Errno::EPERM, Errno::ENOENT
          nil
        end

        # This name needs no escaping among a mount's options.
        #
        #: (File) -> String
        def name(handle) = "/proc/self/fd/#{handle.fileno}"

        #: (String, String, String, Integer, ?String) -> void
        def mount(source, target, type, flags, options = "")
          Linux.call(:mount, source, target, type, flags, options)
        end

        #: (String, Integer, ?add: Integer, ?remove: Integer) -> void
        def set(path, flags, add: 0, remove: 0)
          attributes = [add, remove, 0, 0].pack("Q4")
          Linux.call(:mount_setattr, Linux::AT_FDCWD, path, flags, attributes, attributes.bytesize)
        end
      end
    end
  end
end
