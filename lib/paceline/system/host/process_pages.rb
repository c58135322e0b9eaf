# frozen_string_literal: true

module Paceline
  module Host
    # How one process shares its memory, in bytes. A size that cannot be read is nil.
    ProcessPages = Struct.new(
      :pss, #: Integer?
      :private, #: Integer?
      :shared, #: Integer?
      keyword_init: true
    )
  end
end
