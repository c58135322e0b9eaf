# frozen_string_literal: true

module PacelineProbe
  module Audit
    # A large file on disk that Ruby sends, where the proxy could. What the app
    # makes up, such as an export, no proxy can send.
    class FileThroughRuby < Check
      register "file_through_ruby"

      LARGE = 256 << 10
      HEADER = "set config.action_dispatch.x_sendfile_header for your proxy"

      # Keeps the large files that a request has read whole.
      reading = Audit.patch(:read, :binread) do |trace, _, _, proceed|
        began = trace.now
        proceed.call.tap { |content| trace.notes(:files) << [content, began] if content.to_s.bytesize >= LARGE }
      end
      Hooks.patch(IO.singleton_class, reading)

      Audit.around("ActionController::DataStreaming", :send_data) do |trace, _, arguments, proceed|
        content, began = trace.notes(:files).find { |read, _| read.equal?(arguments.first) }
        trace.notes(:downloads) << [trace.lines, content.bytesize, began, true] if content
        proceed.call
      end

      Audit.around("ActionController::DataStreaming", :send_file) do |trace, _, arguments, proceed|
        trace.notes(:downloads) << [trace.lines, File.size?(arguments.first).to_i, trace.now, false]
        proceed.call
      end

      # The cost is the time from there on until the worker is rid of the body.
      #
      #: (Trace) -> Array[Check::hit]
      def hits(trace)
        trace.notes(:downloads).flat_map do |lines, bytes, began, read|
          next [] if bytes < LARGE || (!read && handed_over?)

          size = "A file of #{bytes / 1024} KB"
          message = "#{size} is sent by Ruby, which holds a thread until the client has it all. To hand it over, #{HEADER}."
          message = "#{size} is read into memory and sent by Ruby. Use send_file#{", and #{HEADER}" unless handed_over?}." if read
          [hit(lines, "download", message, trace.finished_at.to_f - Float(began)).merge("mb" => (bytes / 1_048_576.0 if read))]
        end
      end

      private

      # Thruster asks for files by itself.
      #
      #: () -> bool
      def handed_over?
        !Rails.application.config.action_dispatch.x_sendfile_header.to_s.empty? || Gem.loaded_specs.key?("thruster")
      end
    end
  end
end
