# frozen_string_literal: true

require "fileutils"
require "json"

module Paceline
  module Fleet
    # What a node has made of one round. It waits here until the earlier rounds have counted.
    class Delivery
      FILE = /\A(\d+\.(requests|log)|round\.json)\z/

      # @rbs @node: String
      # @rbs @head: Run::Head
      # @rbs @dir: String

      # Nil if the allocation was stopped before it had a result.
      #
      #: (Nomad, Hash[String, untyped], Integer, String) -> Delivery?
      def self.fetch(nomad, allocation, index, dir)
        id = allocation.fetch("ID")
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
        names.each { |name| File.binwrite(File.join(dir, name), nomad.read(id, "#{folder}/#{name}").to_s) }
        new(allocation.fetch("NodeName"), head, dir) if ending.failed? || Run::Round.read(dir)
      end

      #: (String, Run::Head, String) -> void
      def initialize(node, head, dir)
        @node = node
        @head = head
        @dir = dir
      end

      # Makes it a round of the run, or raises what ended it. `names` are the run's for its variants.
      #
      #: (Run::Writer, Integer, Array[String]) -> void
      def count(writer, index, names)
        own = @head.plan.variants.map(&:name)
        renamed = own.zip(names).to_h
        raise failure(renamed) if @head.ending.failed?

        check(writer, own.size == names.size && @head.plan.endpoints == writer.head.plan.endpoints)
        adopt(writer)
        credit(writer, index)
        folder = writer.round(index)
        FileUtils.cp(Dir.glob("*.{requests,log}", base: @dir).map { |name| File.join(@dir, name) }, writer.round_dir(index))
        record = Run::Record.read_json(File.join(@dir, "round.json"))
        variants = record.fetch("variants").map { |variant| variant.merge("name" => renamed.fetch(variant.fetch("name"))) }
        folder.finish(record.merge("variants" => variants, "boot_order" => renamed.values_at(*record["boot_order"])))
        FileUtils.rm_rf(@dir)
      end

      private

      #: (Hash[String, String?]) -> Error
      def failure(renamed)
        ending = @head.ending
        variant = renamed[ending.variant.to_s]
        message = "On #{@node}#{aliases(renamed)}: #{ending.message}"
        return Dropout.new(variant, message) if variant && ending.dropout?

        count = ending.failed_requests[ending.variant.to_s]
        return Error.new(message).tap { |error| error.variant = variant } unless variant && count

        FailedRequests.new(variant, count, ending.complaint.to_s, crashed: ending.crashed?)
          .exception(message)
      end

      # A node calls the variants of a search v1, v2 and so on, and its message uses those names.
      #
      #: (Hash[String, String?]) -> String
      def aliases(renamed)
        pairs = renamed.filter_map { |own, name| "#{name} is called #{own}" unless own == name }
        pairs.empty? ? "" : ", where #{pairs.join(" and ")}"
      end

      #: (Run::Writer, bool) -> void
      def check(writer, same_plan)
        unless same_plan
          raise Error, "#{@node} has other variants or endpoints than this machine. Give both the same Paceline, and commit and push the config."
        end

        sources = writer.head.raw("node_sources")
        return unless sources

        first = Run::Head.new(@head.to_h.merge("sources" => sources))
        changed = Run::Identity.new(first).differences(Run::Identity.new(@head))
        if changed.any?
          raise Error, "#{@node} differs from the nodes before it in #{Figures.list(changed)}. Make the nodes alike."
        end
      end

      # The first round brings what only a prepared subject can tell.
      #
      #: (Run::Writer) -> void
      def adopt(writer)
        unless writer.head.raw("node_sources")
          writer.amend_settings(@head.plan.settings.to_h.slice("metric"))
          writer.amend(@head.to_h.slice("host", "boot_profiles"))
          writer.amend("node_sources" => @head.raw("sources"))
        end
        writer.note(@head.notes)
      end

      # A round that is measured again may have been another node's.
      #
      #: (Run::Writer, Integer) -> void
      def credit(writer, index)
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
