# frozen_string_literal: true

require "fileutils"
require "json"

module Paceline
  module Fleet
    # What a node has made of one round. It waits here until the earlier rounds have counted.
    class Delivery
      FILE = /\A(\d+\.(requests|log)|round\.json)\z/

      # @rbs @node: String
      # @rbs @head: Hash[String, untyped]
      # @rbs @dir: String

      # Nil if the allocation was stopped before it had a result.
      #
      #: (Nomad, Hash[String, untyped], Integer, String) -> Delivery?
      def self.fetch(nomad, allocation, index, dir)
        id = allocation.fetch("ID")
        text = nomad.read(id, "#{Job::RUN}/run.json").to_s
        # For a missing file, Nomad answers 200 with the text of the error.
        return unless text.start_with?("{")

        head = JSON.parse(text)
        status = head.dig("ending", "status")
        return unless %w[done failed].include?(status)

        folder = format("%s/rounds/%04d", Job::RUN, index)
        entries = nomad.get("client/fs/ls/#{id}", {"path" => folder}) if status == "done"
        names = [entries].flatten.compact.map { |entry| entry["Name"] }.grep(FILE)
        FileUtils.rm_rf(dir)
        FileUtils.mkdir_p(dir)
        names.each { |name| File.binwrite(File.join(dir, name), nomad.read(id, "#{folder}/#{name}").to_s) }
        new(allocation.fetch("NodeName"), head, dir) if status == "failed" || Run::Round.read(dir)
      end

      #: (String, Hash[String, untyped], String) -> void
      def initialize(node, head, dir)
        @node = node
        @head = head
        @dir = dir
      end

      # Makes it a round of the run, or raises what ended it. `names` are the run's for its variants.
      #
      #: (Run::Writer, Integer, Array[String]) -> void
      def count(writer, index, names)
        own = @head.dig("plan", "variants").map { |variant| variant.fetch("name") }
        renamed = own.zip(names).to_h
        raise failure(renamed) if @head.dig("ending", "status") == "failed"

        check(writer, own.size == names.size && @head.dig("plan", "scenario", "endpoints") == writer.head.dig("plan", "scenario", "endpoints"))
        adopt(writer)
        credit(writer, index)
        folder = writer.round(index)
        FileUtils.cp(Dir.glob("*.{requests,log}", base: @dir).map { |name| File.join(@dir, name) }, writer.round_dir(index))
        record = Run::Folder.read_json(File.join(@dir, "round.json"))
        variants = record.fetch("variants").map { |variant| variant.merge("name" => renamed.fetch(variant.fetch("name"))) }
        folder.finish(record.merge("variants" => variants, "boot_order" => renamed.values_at(*record["boot_order"])))
        FileUtils.rm_rf(@dir)
      end

      private

      #: (Hash[String, String?]) -> Error
      def failure(renamed)
        ending = @head.fetch("ending")
        variant = renamed[ending["variant"]]
        message = "On #{@node}#{aliases(renamed)}: #{ending.fetch("message")}"
        return Dropout.new(variant, message) if variant && ending["dropout"]

        count = ending.dig("failed", ending["variant"])
        return Error.new(message).tap { |error| error.variant = variant } unless variant && count

        FailedRequests.new(variant, count, ending["complaint"].to_s, crashed: !!ending["crashed"])
          .exception(message)
      end

      # A node calls the variants of a search v1, v2 and so on, and its message uses those names.
      #
      #: (Hash[String, String?]) -> String
      def aliases(renamed)
        pairs = renamed.filter_map { |own, name| "#{name} is called #{own}" unless own == name }
        pairs.empty? ? "" : ", where #{Figures.list(pairs)}"
      end

      #: (Run::Writer, bool) -> void
      def check(writer, same_plan)
        unless same_plan
          raise Error, "#{@node} has other variants or endpoints than this machine. Give both the same Paceline, and commit and push the config."
        end

        first = writer.head["node_sources"] or return
        changed = Run::Identity.new(@head.merge("sources" => first)).differences(Run::Identity.new(@head))
        if changed.any?
          raise Error, "#{@node} differs from the nodes before it in #{Figures.list(changed)}. Make the nodes alike."
        end
      end

      # The first round brings what only a prepared subject can tell.
      #
      #: (Run::Writer) -> void
      def adopt(writer)
        unless writer.head["node_sources"]
          plan = writer.head.fetch("plan")
          metric = @head.dig("plan", "settings").slice("metric")
          writer.amend(@head.slice("host", "boot_profiles").merge(
            "node_sources" => @head["sources"], "plan" => plan.merge("settings" => plan.fetch("settings").merge(metric))
          ))
        end
        writer.note(@head.fetch("notes"))
      end

      # A round that is measured again may have been another node's.
      #
      #: (Run::Writer, Integer) -> void
      def credit(writer, index)
        places = writer.head["shards"].to_a.map { |part| part.merge("rounds" => part.fetch("rounds") - [index]) }
        own = places.find { |part| part["host"] == @node }
        own ? own.fetch("rounds") << index : places << {"host" => @node, "rounds" => [index]}
        writer.amend("shards" => places)
      end
    end
  end
end
