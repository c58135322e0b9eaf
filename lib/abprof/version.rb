# frozen_string_literal: true

module Abprof
  # The release of ABProf whose interface this is.
  VERSION = "0.2.3"
end
