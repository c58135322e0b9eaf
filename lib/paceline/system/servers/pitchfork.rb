# frozen_string_literal: true

module Paceline
  module Servers
    # Unicorn's descendant. Workers are forked from a mold that has loaded the app.
    class Pitchfork < Unicorn
      #: () -> Hash[String, String?]
      def conflicts
        super.merge("preload" => ("Pitchfork always preloads the app. Use preload=on." if launch.preload == false))
      end

      private

      # In groups of their own, its processes could outlive a Paceline that is killed.
      #
      #: () -> Array[String]
      def own_settings = ["setpgid false if respond_to?(:setpgid)"]
    end
  end
end
