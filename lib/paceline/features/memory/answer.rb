# frozen_string_literal: true

module Paceline
  module Memory
    # A diagnosis in words, with what it rests on.
    class Answer
      # @rbs @notebook: Notebook
      # @rbs @diagnosis: Diagnosis
      # @rbs @leak: Leak?

      #: (Notebook, Leak?) -> void
      def initialize(notebook, leak)
        @notebook = notebook
        @diagnosis = notebook.diagnosis
        @leak = leak
      end

      #: () -> Array[String]
      def sentences
        leak = @leak
        return [*leak.sentences, caveat] if leak

        case @diagnosis.word
        when "steady" then ["Steady: memory stays at #{size(@diagnosis.readings.fetch(-1)["pss"])} over #{extent}.", *trickle]
        when "warming"
          ["Warming: memory grew from #{size(@diagnosis.readings.fetch(0)["pss"])} over #{extent}, " \
            "and levels off at about #{size(@diagnosis.plateau)}. #{cause}", *trickle]
        else ["Undecided: #{doubt} #{remedy}"]
        end
      end

      private

      #: () -> String
      def caveat
        grown = size(@diagnosis.trend(*@diagnosis.gauge).gain(0.0, 1.0))
        advice = "; a larger #{flag} gives it longer to fill" unless @notebook.ending == "limit"
        "It still grew in a straight line after #{extent} and #{grown}. A cache with room for more would look the same#{advice}."
      end

      # Growth within the tolerance counts as level, but where it is certain, it adds up in a long-lived process.
      #
      #: () -> Array[String]
      def trickle
        trend = @diagnosis.trend("ruby")
        return [] unless trend.flat? && trend.interval.first >= 1

        ["Live Ruby objects still grow by #{Figures.whole(trend.slope.round)} bytes a request. That is too little to call a leak, " \
          "but it would be #{size(trend.slope * 1e6)} in a million requests. Soak a page that you suspect by itself, with --path."]
      end

      #: () -> String
      def cause
        held = @diagnosis.trend(*Diagnosis::HELD).gain(0.0, 1.0)
        return "What the app keeps grew by #{size(held)}, as when caches fill." if held > @diagnosis.span("resident") / 2

        "Most of that is not kept by the app, as with free slots, fragmentation and JIT code."
      end

      #: () -> String
      def doubt
        return "#{extent} gave too few readings to tell." unless @diagnosis.known?
        return "Rails' memory store was still filling after #{extent}, and it would hide a leak." if @diagnosis.store_filling?

        growing = Diagnosis::HELD.find { |part| @diagnosis.trend(part).rising? }
        return suspicion(@diagnosis.trend(growing)) if growing

        "after #{extent}, memory has neither levelled off nor kept to a straight line for long enough.#{bound}"
      end

      #: (Trend) -> String
      def suspicion(trend)
        slope, low, high = [trend.slope, *trend.interval].map { |bytes| Figures.whole(bytes.round) }
        "after #{extent}, what the app keeps still grows by #{slope} bytes a request (#{low} to #{high}). That may be a leak, or a cache that fills."
      end

      #: () -> String?
      def bound
        most = @diagnosis.trend(*Diagnosis::HELD).interval.last
        " What the app keeps grows by at most #{Figures.whole([most, 0.0].max.ceil)} bytes a request." if most.finite?
      end

      #: () -> String
      def remedy
        return "The server replaced its workers, which starts the soak anew; turn that off." if @diagnosis.readings.size < @notebook.readings.size
        return "The app grew too fast to go on; soak fewer pages, with --path." if @notebook.ending == "limit"

        "Soak it for longer, with a larger #{flag}."
      end

      #: () -> String
      def flag = (@notebook.ending == "requests") ? "--requests" : "--budget"

      #: () -> String
      def extent = Figures.count(@diagnosis.span("requests").round, "request")

      #: (Float) -> String
      def size(bytes) = "#{Figures.number(bytes / Diagnosis::MB)} MB"
    end
  end
end
