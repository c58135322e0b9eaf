# frozen_string_literal: true

module Paceline
  module Plan
    # Reads the `host:` of a scenario or a step.
    class HostReader
      # @rbs @data: DataReader

      #: (DataReader) -> void
      def initialize(data)
        @data = data
      end

      # `captured` are the names that earlier steps have captured.
      #
      #: (Node?, Array[String]) -> Scenario::Template?
      def read(node, captured)
        return unless node

        text = node.text.strip
        template = node.locate { @data.template(text, captured) }
        unless text.gsub(Scenario::Template::PLACEHOLDER, "0").match?(Wire::Hosts::NAME)
          node.fail!("this is no host name.",
            remedy: "Write one like acme.example.com, with no https:// and no path.")
        end

        template
      end
    end
  end
end
