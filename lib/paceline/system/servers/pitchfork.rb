# frozen_string_literal: true

module Paceline
  module Servers
    # A fork of Unicorn. Its workers are forked from a "mold" process that has loaded the app.
    class Pitchfork < Unicorn
      #: () -> Hash[String, String?]
      def conflicts
        return super unless launch.preload == false

        super.merge("preload" => "Pitchfork always preloads the app. Use preload=on.")
      end

      private

      # In process groups of their own, its workers could outlive a Paceline that is killed.
      #
      #: () -> Array[String]
      def extra_settings = ["setpgid false if respond_to?(:setpgid)"]
    end
  end
end
