# frozen_string_literal: true

require "fileutils"

module Paceline
  module Subjects
    # Decides what the processes of a run's apps may write to and connect to.
    class AppConfinement
      # Package managers get caches of their own, as the user's cannot be written to.
      CACHES = %w[
        XDG_CACHE_HOME BUNDLE_USER_CACHE GEM_SPEC_CACHE npm_config_cache YARN_CACHE_FOLDER
        YARN_GLOBAL_FOLDER pnpm_config_store_dir BUN_INSTALL_CACHE_DIR CARGO_HOME
      ].freeze #: Array[String]

      # The parts of Paceline's cache that installers write to. Apps cannot change the rest.
      WRITABLE_CACHES = %w[gems packages].freeze #: Array[String]

      # @rbs @workspace: Sandbox::Workspace
      # @rbs @app: Plan::App
      # @rbs @enforcement: Sandbox::Enforcement?
      # @rbs @lock: Thread::Mutex

      # The variables for a process that is online.
      #
      #: () -> Hash[String, String]
      def self.caches
        folder = File.join(Sandbox::Workspace.cache, "packages")
        CACHES.to_h { |name| [name, File.join(folder, name.downcase)] }
      end

      #: (Sandbox::Workspace, Plan::App) -> void
      def initialize(workspace, app)
        @workspace = workspace
        @app = app
        @lock = Thread::Mutex.new
      end

      # For the processes of one boot or one task in a box. `own` are the addresses of the
      # variant's servers, and `originals` those of the user's databases. Builds are `online`.
      #
      #: (Sandbox::Box, Sandbox::Channel, own: Array[String], originals: Array[String],
      #   ?online: bool) -> Sandbox::Confinement
      def for(box, channel, own:, originals:, online: false)
        Sandbox::Confinement.new(@workspace, enforcement, channel,
          writable: writable, allow_list: allow_list(own, originals, online), layer: box.layer)
      end

      # For the processes that install gems. They get the network, but not the `originals`.
      #
      #: (Sandbox::Channel, Array[String]) -> Sandbox::Confinement
      def installing(channel, originals)
        Sandbox::Confinement.new(@workspace, enforcement, channel,
          writable: writable, allow_list: allow_list([], originals, true))
      end

      # Whether the kernel shows Paceline every connection.
      #
      #: () -> bool
      def connections? = enforcement.connections?

      #: () -> Array[[String, String]]
      def notes = @enforcement&.notes || []

      private

      # Gems and packages from git may need the user's SSH agent.
      #
      #: (Array[String], Array[String], bool) -> Sandbox::Warden::AllowList
      def allow_list(own, originals, online)
        agent = ENV["SSH_AUTH_SOCK"] if online
        allowed = [@workspace.dir, agent].compact + own + @app.allow_hosts
        Sandbox::Warden::AllowList.new(allowed, originals: originals, open: online)
      end

      #: () -> Sandbox::Enforcement
      def enforcement
        @lock.synchronize do
          @enforcement ||= Sandbox::Enforcement.none if @app.unconfined
          @enforcement ||= Sandbox::EnforcementCheck.new(@workspace).best
        end
      end

      # Where the cache cannot be made, only an app that needs it fails.
      #
      #: () -> Array[String]
      def writable
        caches = WRITABLE_CACHES.map { |name| File.join(Sandbox::Workspace.cache, name) }
        FileUtils.mkdir_p(caches)
        [@workspace.dir, *caches] + @app.allow_writes.to_a
      rescue SystemCallError
        [@workspace.dir] + @app.allow_writes.to_a
      end
    end
  end
end
