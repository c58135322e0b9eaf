# frozen_string_literal: true

module PacelineProbe
  module Audit
    # A large file on disk that Ruby sends, where the proxy could. Content that the app
    # generates, such as an export, is not reported.
    class FileThroughRuby < Check
      register "file_through_ruby"

      LARGE = 256 << 10
      HEADER = "set config.action_dispatch.x_sendfile_header for your proxy"
      STREAMING = "ActionController::DataStreaming"

      # Keeps the large files that a request has read whole.
      reading = Audit.patch(:read, :binread) do |trace, _, _, proceed|
        began = trace.now
        content = proceed.call
        trace.notes(:files) << [content, began] if content.to_s.bytesize >= LARGE
        content
      end
      Hooks.patch(IO.singleton_class, reading)

      Audit.around(STREAMING, :send_data) do |trace, _, arguments, proceed|
        content, began = trace.notes(:files).find { |read, _| read.equal?(arguments.first) }
        trace.notes(:downloads) << [trace.lines, content.bytesize, began, true] if content
        proceed.call
      end

      Audit.around(STREAMING, :send_file) do |trace, _, arguments, proceed|
        trace.notes(:downloads) << [trace.lines, File.size?(arguments.first).to_i, trace.now, false]
        proceed.call
      end

      # The cost is the time from reading or sending the file until the body is closed.
      #
      #: (Trace) -> Array[Check::hit]
      def hits(trace)
        trace.notes(:downloads).flat_map do |lines, bytes, began, read|
          next [] if bytes < LARGE || (!read && handed_over?)

          ms = trace.finished_at.to_f - Float(began)
          mb = bytes / 1_048_576.0 if read
          [hit(lines, "download", message(bytes, read), ms).merge("mb" => mb)]
        end
      end

      private

      #: (Integer, bool) -> String
      def message(bytes, read)
        size = "A file of #{bytes / 1024} KB"
        if read
          header = ", and #{HEADER}" unless handed_over?
          "#{size} is read into memory and sent by Ruby. Use send_file#{header}."
        else
          "#{size} is sent by Ruby, which holds a thread until the client has it all. " \
            "To hand it over, #{HEADER}."
        end
      end

      # Thruster asks for files by itself.
      #
      #: () -> bool
      def handed_over?
        header = Rails.application.config.action_dispatch.x_sendfile_header
        !header.to_s.empty? || Gem.loaded_specs.key?("thruster")
      end
    end
  end
end
