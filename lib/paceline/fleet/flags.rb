# frozen_string_literal: true

module Paceline
  module Fleet
    # The flags that spread a command's rounds over machines.
    module Flags
      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.option :shard, banner: "K/N", desc: "Run only the Kth of N shares of the rounds; `paceline report` merges them"
      end
    end
  end
end
