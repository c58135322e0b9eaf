# frozen_string_literal: true

require "fileutils"
require "set"

module Paceline
  module Subjects
    # Reads the file in which the probe logs a variant's background jobs, and waits for them.
    class JobLog
      POLL = 0.0005

      # Jobs can queue more jobs, so a wait ends after this many times the `patience`.
      LONGEST = 4

      # One line of the log. The signs are + for queued, > for begun, - for ended, and ! for
      # failed, with the cause as its detail.
      Event = Struct.new(
        :sign, #: String
        :id, #: String
        :kind, #: String
        :time, #: Float
        :detail #: String
      )

      attr_reader :path #: String

      # The kinds of job that once did not finish, and are no longer waited for.
      attr_reader :abandoned #: Set[String]

      # @rbs @patience: Float
      # @rbs @offset: Integer
      # @rbs @queued: Hash[String, String]
      # @rbs @running: Set[String]
      # @rbs @early: Set[String]
      # @rbs @news: Array[Event]?

      # `patience` is how many seconds may pass without a job beginning or ending.
      #
      #: (String, Float) -> void
      def initialize(path, patience)
        @path = path
        @patience = patience
        @offset = 0
        @queued = {}
        @running = Set.new
        @early = Set.new
        @abandoned = Set.new
        File.write(path, "")
      end

      #: () -> bool
      def pending?
        read
        @queued.any?
      end

      # The events since the last call. None are kept before the first.
      #
      #: () -> Array[Event]
      def news
        events = @news || [] #: Array[Event]
        @news = events
        read
        events.shift(events.size)
      end

      # Waits for the queued jobs. Returns the seconds in which one ran, without any polling delay.
      # The block is called now and then, and may raise.
      #
      #: () { () -> void } -> Float
      def wait
        began = last_event = Clock.now
        worked = 0.0
        while @queued.any?
          yield
          before = Clock.now
          sleep POLL
          worked += Clock.now - before if @running.any?
          last_event = Clock.now if read
          abandon if Clock.now - last_event > @patience || Clock.now - began > @patience * LONGEST
        end
        worked
      end

      private

      # Reads the new lines. Returns false if there were none.
      #
      #: () -> bool
      def read
        return false unless File.size(path) > @offset

        text = File.binread(path, nil, @offset).to_s[/\A.*\n/mn].to_s
        @offset += text.bytesize
        Utf8.scrub(text).each_line(chomp: true) do |line|
          sign, id, kind, time, detail = line.split("\t", 5)
          take(sign.to_s, id.to_s, kind.to_s)
          @news&.push(Event.new(sign.to_s, id.to_s, kind.to_s, time.to_f, detail.to_s))
        end
        true
      end

      # A quick worker may end a job before the app has logged that it queued it.
      #
      #: (String, String, String) -> void
      def take(sign, id, kind)
        case sign
        when "+" then @queued[id] = kind unless @early.delete?(id) || abandoned.include?(kind)
        when ">" then @running << id
        when "-"
          @running.delete(id)
          @early << id unless @queued.delete(id)
        end
      end

      #: () -> void
      def abandon
        abandoned.merge(@queued.values)
        @queued.clear
        @running.clear
      end
    end
  end
end
