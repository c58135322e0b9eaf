# frozen_string_literal: true

module Paceline
  module Tune
    # The environment that turns one launch into another.
    module EnvDiff
      # A variable that has to go is nil.
      #
      #: (Sandbox::Launch, Sandbox::Launch) -> Hash[String, String?]
      def self.between(present, tuned)
        before, after = [present, tuned].map do |launch|
          env = launch.env.merge("RUBYOPT" => launch.rubyopt.uniq.join(" "))
          env.reject { |_, value| value.empty? }
        end #: [Hash[String, String], Hash[String, String]]
        changed = (before.keys | after.keys).sort.reject { |name| before[name] == after[name] }
        changed.to_h { |name| [name, after[name]] }
      end
    end
  end
end
