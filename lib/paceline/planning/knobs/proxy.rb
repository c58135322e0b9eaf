# frozen_string_literal: true

module Paceline
  module Knobs
    # The program in front of the server, if any.
    class Proxy < Knob
      #: () -> Array[String]
      def self.choices = ["none", *Servers::Proxies::Proxy.kinds.keys]

      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.proxy = value
      end

      #: (Sandbox::Launch) -> String?
      def objection(launch) = Servers::Proxies::Proxy.for(launch)&.objection

      #: (Knob::facts) -> String?
      def mismatch(observed)
        return "its proxy is #{observed["proxy"]}." if observed["proxy"] != value

        header = observed["sendfile"]
        return if header.nil? || header == Servers::Proxies::Proxy.kinds[value]&.sendfile&.first

        "it hands files over with #{header}, so downloads would be empty."
      end

      private

      #: (String, String) -> String
      def read(value, base) = one_of(value, Proxy.choices)
    end
  end
end
