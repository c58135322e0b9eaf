# frozen_string_literal: true

require "fileutils"
require "json"

module Paceline
  module Fleet
    # A node's result for one round. It is kept aside until the earlier rounds are in the run.
    class NodeResult
      FILE = /\A(\d+\.(requests|log)|round\.json)\z/

      # @rbs @node: String
      # @rbs @head: Run::Head
      # @rbs @dir: String

      # Nil if the allocation was stopped before it had a result.
      #
      #: (Nomad, Allocation, Integer, String) -> NodeResult?
      def self.fetch(nomad, allocation, index, dir)
        id = allocation.id
        text = nomad.read(id, "#{Job::RUN}/run.json").to_s
        # For a missing file, Nomad answers 200 with the text of the error.
        return unless text.start_with?("{")

        head = Run::Head.new(JSON.parse(text))
        ending = head.ending
        return unless ending.done? || ending.failed?

        folder = format("%s/rounds/%04d", Job::RUN, index)
        entries = nomad.get("client/fs/ls/#{id}", {"path" => folder}) if ending.done?
        names = [entries].flatten.compact.map { |entry| entry["Name"] }.grep(FILE)
        FileUtils.rm_rf(dir)
        FileUtils.mkdir_p(dir)
        names.each do |name|
          File.binwrite(File.join(dir, name), nomad.read(id, "#{folder}/#{name}").to_s)
        end
        new(allocation.node, head, dir) if ending.failed? || Run::Round.read(dir)
      end

      #: (String, Run::Head, String) -> void
      def initialize(node, head, dir)
        @node = node
        @head = head
        @dir = dir
      end

      # Stores it as a round of the run, or raises the error that ended it. `names` are the run's
      # names for the variants, which may differ from the node's.
      #
      #: (Run::Writer, Integer, Array[String]) -> void
      def add_to(writer, index, names)
        own = @head.plan.variants.map(&:name)
        renamed = own.zip(names).to_h
        raise failure(renamed) if @head.ending.failed?

        check_plan(writer, names)
        check_sources(writer)
        copy_facts(writer)
        record_host(writer, index)
        store_round(writer, index, renamed)
        FileUtils.rm_rf(@dir)
      end

      private

      #: (Run::Writer, Integer, Hash[String, String?]) -> void
      def store_round(writer, index, renamed)
        folder = writer.round(index)
        files = Dir.glob("*.{requests,log}", base: @dir).map { |name| File.join(@dir, name) }
        FileUtils.cp(files, writer.round_dir(index))
        record = Run::Record.read_json(File.join(@dir, "round.json"))
        variants = record.fetch("variants").map do |variant|
          variant.merge("name" => renamed.fetch(variant.fetch("name")))
        end
        boot_order = renamed.values_at(*record["boot_order"])
        folder.finish(record.merge("variants" => variants, "boot_order" => boot_order))
      end

      #: (Hash[String, String?]) -> Error
      def failure(renamed)
        ending = @head.ending
        variant = renamed[ending.variant.to_s]
        message = "On #{@node}: #{ending.message}"
        return Dropout.new(variant, message) if variant && ending.dropout?

        count = ending.failed_requests[ending.variant.to_s]
        return Error.new(message, code: ending.code, variant: variant) unless variant && count

        FailedRequests.new(variant, count, ending.complaint.to_s, crashed: ending.crashed?)
          .exception(message)
      end

      #: (Run::Writer, Array[String]) -> void
      def check_plan(writer, names)
        plan = @head.plan
        return if plan.variants.size == names.size && plan.endpoints == writer.head.plan.endpoints

        raise Error.new("#{@node} has other variants or endpoints than this machine.",
          code: :cluster_failed,
          remedy: "Give both the same Paceline, and commit and push the config.")
      end

      #: (Run::Writer) -> void
      def check_sources(writer)
        sources = writer.head.raw("node_sources")
        return unless sources

        first = Run::Head.new(@head.to_h.merge("sources" => sources))
        changed = Run::Identity.new(first).differences(Run::Identity.new(@head))
        return if changed.empty?

        raise Error.new("#{@node} differs from the nodes before it in #{Figures.list(changed)}.",
          code: :cluster_failed, remedy: "Make the nodes alike.")
      end

      # Some facts are known only where the subjects were prepared. The first round supplies them.
      #
      #: (Run::Writer) -> void
      def copy_facts(writer)
        unless writer.head.raw("node_sources")
          writer.amend_settings(@head.plan.settings.to_h.slice("metric"))
          writer.amend(@head.to_h.slice("host", "boot_profiles"))
          writer.amend("node_sources" => @head.raw("sources"))
        end
        writer.note(@head.notes)
      end

      # If the round was measured before, it is removed from the earlier node's list.
      #
      #: (Run::Writer, Integer) -> void
      def record_host(writer, index)
        places = writer.head.shards
        if places.none? { |place| place.host == @node }
          places << Run::Place.new({"host" => @node, "rounds" => [index]})
        end
        shards = places.map do |place|
          others = place.rounds - [index]
          place.with_rounds((place.host == @node) ? [*others, index] : others).to_h
        end
        writer.amend("shards" => shards)
      end
    end
  end
end
