# frozen_string_literal: true

module PacelineProbe
  module Audit
    # Action Cable runs a channel's code on threads of its own, outside any request.
    module CableWork
      #: (*untyped) -> untyped
      def work(*_arguments)
        return super if Trace.current # steep:ignore

        trace = Trace.current = Trace.new
        TRACES << trace
        super # steep:ignore
      ensure
        trace&.finish
      end
    end

    Hooks.on("ActionCable::Server::Worker") { |worker| Hooks.patch(worker, CableWork) }
  end
end
