# frozen_string_literal: true

module Paceline
  module Fix
    # No edit is safe here. The message says why, as a sentence, and goes beside the advice.
    class Unsafe < StandardError
    end
  end
end
