# frozen_string_literal: true

require "fileutils"

module Paceline
  module Cache
    # Runs the steps that prepare one box, such as the migrations. A step is skipped if all that
    # it read the last time is unchanged. Its files are then copied from the cache.
    class Steps
      # What a step has told Paceline, as hashes, arrays and strings.
      # `repeatable` is false if it may have read more than files, as from the network.
      Result = Struct.new(
        :answer, #: untyped
        :repeatable #: bool
      )

      # What an entry says of one run of a step. `box` is the folder that it ran in.
      Record = Struct.new(
        :inputs, #: Inputs
        :outputs, #: Outputs
        :answer, #: untyped
        :box, #: String
        :time #: Time
      )

      # Change it when Record, or the meaning of a fingerprint, changes.
      FORMAT = 2

      # How long the result of a step that may read the clock is used, within one day.
      FRESH_SECONDS = 3600

      # @rbs @store: Store?
      # @rbs @workspace: Sandbox::Workspace
      # @rbs @box: Sandbox::Box
      # @rbs @checkout: String
      # @rbs @fingerprints: Fingerprints

      # `checkout` names the code, so that no app can make an entry that another one uses.
      # Without a `store`, every step runs.
      #
      #: (Store?, Sandbox::Workspace, Sandbox::Box, String) -> void
      def initialize(store, workspace, box, checkout)
        @store = store
        @workspace = workspace
        @box = box
        @checkout = checkout
        @fingerprints = Fingerprints.new
      end

      # Returns the step's answer. `description` is all that it is given besides files, such as
      # its command and its variables. Without one, it is not kept. A `dated` step's result ages.
      # The block runs the step, with the given words before its command.
      #
      #: (Array[top]?, ?dated: bool) { (Array[String]) -> Result } -> untyped
      def run(description, dated: false, &step)
        store = @store
        return step.call([]).answer unless store && description && @box.layer.empty?

        text = relocate(description, @box.dir, "BOX").inspect.gsub(@workspace.dir, "WORKSPACE")
        key = Store.key(FORMAT, @checkout, text)
        record = store.find(key) { |entry| restore(entry, dated) }
        record ? relocate(record.answer, record.box, @box.dir) : trace(store, key, &step)
      end

      private

      #: (String, bool) -> Record?
      def restore(entry, dated)
        record = read(entry)
        return if record.nil? || (dated && !fresh?(record.time))
        return unless record.inputs.unchanged?(@box.dir, @fingerprints)
        return unless record.outputs.whole?(entry)

        record.outputs.restore(entry, @box.dir)
        record
      end

      # Nil if it is damaged.
      #
      #: (String) -> Record?
      def read(entry)
        Marshal.load(File.binread(File.join(entry, "record")))
      rescue SystemCallError, ArgumentError, TypeError, EOFError
        nil
      end

      #: (Time) -> bool
      def fresh?(time)
        now = Time.now
        (now - time).between?(0, FRESH_SECONDS) && now.yday == time.yday
      end

      #: (Store, String) { (Array[String]) -> Result } -> untyped
      def trace(store, key)
        file = "#{@box.dir}.trace"
        FileUtils.rm_f(file)
        before = Snapshot.new(@box.dir, @fingerprints)
        began = Time.now
        result = yield Sandbox::Warden::Tracer.command(file)
        if result.repeatable && File.file?(file) && @box.layer.empty?
          record = new_record(Marshal.load(File.binread(file)), before, began, result.answer)
          keep(store, key, record) if record
        end
        result.answer
      end

      # Nil if the step's result cannot be used in another run.
      #
      #: (Hash[String, Integer], Snapshot, Time, untyped) -> Record?
      def new_record(trace, before, began, answer)
        outputs = Outputs.new(before, Snapshot.new(@box.dir))
        return if @workspace.folders.any? { |dir| outputs.mention?(File.basename(dir), @box.dir) }

        finder = InputFinder.new(before, began, @workspace, @fingerprints)
        inputs = finder.find(trace, outputs.names)
        Record.new(inputs, outputs, answer, @box.dir, began) if inputs
      rescue SystemCallError
        nil
      end

      # A run over many commits must stay within the limit too, so it does not wait for its end.
      #
      #: (Store, String, Record) -> void
      def keep(store, key, record)
        bytes = Marshal.dump(record)
        store.add(key, record.outputs.bytes + bytes.size) do |entry|
          record.outputs.save(@box.dir, entry)
          File.binwrite(File.join(entry, "record"), bytes)
        end
        store.trim
      end

      #: (untyped, String, String) -> untyped
      def relocate(value, from, to)
        case value
        when Hash then value.transform_values { |inner| relocate(inner, from, to) }
        when Array then value.map { |inner| relocate(inner, from, to) }
        when String then value.b.gsub(from.b) { to.b }.force_encoding(value.encoding)
        else value
        end
      end
    end
  end
end
