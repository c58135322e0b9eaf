# frozen_string_literal: true

require "fileutils"
require "set"

module Paceline
  module Subjects
    # Follows what the probe says of a variant's jobs, and waits for them.
    class JobLog
      POLL = 0.0005

      # Jobs that queue more jobs are waited for this many times the patience at most.
      LONGEST = 4

      attr_reader :path #: String

      # The kinds of job that once did not finish, and are no longer waited for.
      attr_reader :abandoned #: Set[String]

      # @rbs @patience: Float
      # @rbs @offset: Integer
      # @rbs @queued: Hash[String, String]
      # @rbs @running: Set[String]
      # @rbs @early: Set[String]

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

      # The seconds in which a job ran. A worker's wait for its next poll is no work.
      # The block is called now and then, and may raise.
      #
      #: () { () -> void } -> Float
      def wait
        began = heard = Clock.now
        worked = 0.0
        while @queued.any?
          yield
          before = Clock.now
          sleep POLL
          worked += Clock.now - before if @running.any?
          heard = Clock.now if read
          abandon if Clock.now - heard > @patience || Clock.now - began > @patience * LONGEST
        end
        worked
      end

      private

      # Whether there was news.
      #
      #: () -> bool
      def read
        return false unless File.size(path) > @offset

        text = File.binread(path, nil, @offset).to_s[/\A.*\n/mn].to_s
        @offset += text.bytesize
        text.force_encoding(Encoding::UTF_8).scrub.each_line(chomp: true) do |line|
          sign, id, kind = line.split("\t", 3)
          take(sign.to_s, id.to_s, kind.to_s)
        end
        true
      end

      # A quick worker may be done with a job before the app has said that it queued it.
      #
      #: (String, String, String) -> void
      def take(sign, id, kind)
        case sign
        when "+" then @queued[id] = kind unless @early.delete?(id) || abandoned.include?(kind)
        when ">" then @running << id
        else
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
