# frozen_string_literal: true

module Paceline
  module Cache
    # Turns the paths that a step used into its Inputs. Each folder and link on the way to a
    # file is an input too.
    class InputFinder
      # These hold no one's files, and differ in each process.
      SYSTEM = %r{\A/(proc|sys|dev(?!/shm))(/|\z)}

      # The probe looks for this file in each folder that `require` searches.
      LOAD_PATH = "/.paceline-load-path"

      # Bootsnap's cache and the logs do not come from the checkout, and decide no result. They
      # differ whenever an earlier step has run again, which would repeat all later steps.
      BY_PRODUCTS = %r{\A\.bootsnap(/|\z)|/log/[^/]*\.log\z}

      # @rbs @before: Snapshot
      # @rbs @began: Time
      # @rbs @workspace: Sandbox::Workspace
      # @rbs @fingerprints: Fingerprints
      # @rbs @inputs: Inputs
      # @rbs @real_paths: Hash[String, String?]
      # @rbs @certain: bool

      #: (Snapshot, Time, Sandbox::Workspace, Fingerprints) -> void
      def initialize(before, began, workspace, fingerprints)
        @before = before
        @began = began
        @workspace = workspace
        @fingerprints = fingerprints
        @inputs = Inputs.new
        @real_paths = {"/".b => "/".b}
        @certain = true
      end

      # `trace` is the Tracer's. The old content of the `changed` names counts as read.
      # So do the names in a changed folder, as the step may have moved it with all that it holds.
      # Nil if something outside the box changed during the step, by the step or by anyone else.
      #
      #: (Hash[String, Integer], Array[String]) -> Inputs?
      def find(trace, changed)
        trace.each { |path, facts| add(path, facts) unless path.match?(SYSTEM) }
        trace.each_key { |path| add_load_path(File.dirname(path)) if path.end_with?(LOAD_PATH) }
        changed.each { |name| note_inside(name, listed: true) }
        @inputs if @certain
      end

      private

      #: (String, Integer) -> void
      def add(path, facts)
        real = resolve(path)
        existed = facts.anybits?(Sandbox::Warden::Tracer::EXISTED)
        opened = facts.anybits?(Sandbox::Warden::Tracer::OPENED)
        return @certain &&= !existed || own?(path) unless real

        name = @before.name(real)
        return note_inside(name, listed: opened) if name
        return if own?(real) || real.match?(SYSTEM)

        stat = Fingerprints.stat(real)
        @certain = false if existed == stat.nil?
        note_outside(real, stat, listed: true) if opened && stat&.directory?
      end

      #: (String) -> void
      def add_load_path(folder)
        return unless File.directory?(folder)

        facts = Sandbox::Warden::Tracer::EXISTED | Sandbox::Warden::Tracer::OPENED
        Dir.glob("**/", base: folder).each { |below| add(File.join(folder, below.b), facts) }
        add(folder, facts)
      end

      # The path without links, or nil if a folder on the way to it is missing.
      #
      #: (String) -> String?
      def resolve(path)
        @real_paths.fetch(path) do
          @real_paths[path] = nil # Links may form a loop.
          folder = resolve(File.dirname(path))
          @real_paths[path] = folder && enter(folder, File.basename(path))
        end
      end

      #: (String, String) -> String?
      def enter(folder, child)
        return folder if child == "." || child == "/"
        return File.dirname(folder) if child == ".."

        path = File.join(folder, child)
        return path if path.match?(SYSTEM)
        return if missing?(folder)

        target = visit(path)
        return path unless target

        resolve(target.start_with?("/") ? target : File.join(folder, target))
      end

      # In the box, the step may have made the folder.
      #
      #: (String) -> bool
      def missing?(folder)
        name = @before.name(folder)
        return !@before.stats.key?(name) && !File.exist?(folder) if name

        @inputs.outside.fetch(folder, true).nil?
      end

      # Notes the path as an input. Returns its target if it is a link.
      #
      #: (String) -> String?
      def visit(path)
        stat = Fingerprints.stat(path)
        target = File.readlink(path).b if stat&.symlink?
        name = @before.name(path)
        if name
          note_inside(name)
          check_link(name, target)
        elsif !own?(path)
          note_outside(path, stat)
        end
        target
      end

      # If the step has changed a link, it is not known which file it read through it.
      #
      #: (String, String?) -> void
      def check_link(name, target)
        return unless @before.stats[name]&.symlink?

        @certain &&= @before.fingerprint(name, listed: false) == "#{Fingerprints::LINK}#{target}"
      end

      # Below a folder that was missing, there is nothing more to check.
      #
      #: (String, ?listed: bool) -> void
      def note_inside(name, listed: false)
        folder = name.rpartition("/").first
        return if name.match?(BY_PRODUCTS) || !@before.stats.key?(folder)
        return if @inputs.inside.key?(name) && !listed

        @inputs.inside[name] = @before.fingerprint(name, listed: listed)
      end

      #: (String, File::Stat?, ?listed: bool) -> void
      def note_outside(path, stat, listed: false)
        return if @inputs.outside.key?(path) && !listed

        @inputs.outside[path] = @fingerprints.of(path, stat, copy: false, listed: listed)
        return if stat.nil? || (stat.directory? && !listed)

        @certain = false if stat.pipe? || !Fingerprints.older?(stat, @began)
      end

      # The run's own folders have other names in each run. A step's settings are in its key.
      #
      #: (String) -> bool
      def own?(path)
        return false unless @workspace.holds?(path)

        path.match?(%r{\.(probe|install)(/|\z)}) || !File.file?(path)
      end
    end
  end
end
