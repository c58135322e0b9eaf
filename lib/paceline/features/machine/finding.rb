# frozen_string_literal: true

module Paceline
  module Machine
    # One line of `doctor`. The status is :ok, :warning, :note (neither good nor bad) or :unknown.
    # The remedy is a command.
    Finding = Struct.new(
      :name, #: String
      :status, #: Symbol
      :value, #: String?
      :reason, #: String?
      :remedy #: String?
    )
  end
end
