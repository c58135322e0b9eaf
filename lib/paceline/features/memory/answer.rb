# frozen_string_literal: true

module Paceline
  module Memory
    # Puts a diagnosis and its evidence into sentences.
    class Answer
      # @rbs @log: SoakLog
      # @rbs @diagnosis: Diagnosis
      # @rbs @leak: Leak?

      #: (SoakLog, Leak?) -> void
      def initialize(log, leak)
        @log = log
        @diagnosis = log.diagnosis
        @leak = leak
      end

      #: () -> Array[String]
      def sentences
        leak = @leak
        return [*leak.sentences, caveat] if leak

        case @diagnosis.outcome
        when :steady
          last = size(@diagnosis.readings.fetch(-1).pss)
          ["Steady: memory stays at #{last} over #{extent}.", *slow_growth]
        when :warming
          first = size(@diagnosis.readings.fetch(0).pss)
          ["Warming: memory grew from #{first} over #{extent}, " \
            "and levels off at about #{size(@diagnosis.plateau)}. #{cause}", *slow_growth]
        else ["Undecided: #{doubt} #{remedy}"]
        end
      end

      private

      #: () -> String
      def caveat
        grown = size(@diagnosis.trend(*@diagnosis.leak_measure).gain(0.0, 1.0))
        advice = "; a larger #{flag} gives it longer to fill" unless @log.ending == "limit"
        "It still grew in a straight line after #{extent} and #{grown}. " \
          "A cache with room for more would look the same#{advice}."
      end

      # Growth within the tolerance counts as steady, but it adds up in a long-lived process.
      #
      #: () -> Array[String]
      def slow_growth
        trend = @diagnosis.trend(:ruby)
        return [] unless trend.flat? && trend.interval.first >= 1

        ["Live Ruby objects still grow by #{Figures.whole(trend.slope.round)} bytes a request. " \
          "That is too little to call a leak, " \
          "but it would be #{size(trend.slope * 1e6)} in a million requests. " \
          "Soak a page that you suspect by itself, with --path."]
      end

      #: () -> String
      def cause
        held = @diagnosis.trend(*Diagnosis::HELD).gain(0.0, 1.0)
        if held > @diagnosis.resident_growth / 2
          return "What the app keeps grew by #{size(held)}, as when caches fill."
        end

        "Most of that is not kept by the app, as with free slots, fragmentation and JIT code."
      end

      #: () -> String
      def doubt
        return "#{extent} gave too few readings to tell." unless @diagnosis.known?
        if @diagnosis.store_filling?
          return "Rails' memory store was still filling after #{extent}, and it would hide a leak."
        end

        growing = Diagnosis::HELD.find { |part| @diagnosis.trend(part).rising? }
        return suspicion(@diagnosis.trend(growing)) if growing

        "after #{extent}, memory has neither levelled off " \
          "nor kept to a straight line for long enough.#{bound}"
      end

      #: (Trend) -> String
      def suspicion(trend)
        slope, low, high = [trend.slope, *trend.interval].map { |bytes| Figures.whole(bytes.round) }
        "after #{extent}, what the app keeps still grows by #{slope} bytes a request " \
          "(#{low} to #{high}). That may be a leak, or a cache that fills."
      end

      #: () -> String?
      def bound
        most = @diagnosis.trend(*Diagnosis::HELD).interval.last
        return unless most.finite?

        bytes = Figures.whole([most, 0.0].max.ceil)
        " What the app keeps grows by at most #{bytes} bytes a request."
      end

      #: () -> String
      def remedy
        if @diagnosis.readings.size < @log.readings.size
          "The server replaced its workers, which starts the soak anew; turn that off."
        elsif @log.ending == "limit"
          "The app grew too fast to go on; soak fewer pages, with --path."
        else
          "Soak it for longer, with a larger #{flag}."
        end
      end

      #: () -> String
      def flag = (@log.ending == "requests") ? "--requests" : "--budget"

      #: () -> String
      def extent = Figures.count(@diagnosis.requests.round, "request")

      #: (Float) -> String
      def size(bytes) = "#{Figures.number(bytes / Reading::MB)} MB"
    end
  end
end
