# frozen_string_literal: true

module Paceline
  module Host
    # The sizes of one process in bytes. A size that cannot be read is nil.
    ProcessMemory = Struct.new(
      :rss, #: Integer?
      :peak, #: Integer?
      :virtual, #: Integer?
      :swap, #: Integer?
      :anonymous, #: Integer?
      keyword_init: true
    )
  end
end
