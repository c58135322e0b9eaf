# frozen_string_literal: true

module PacelineProbe
  # Mail is built as in production, and then dropped, whatever would deliver it.
  module Mail
    # A delivery method of the mail gem.
    class Nowhere
      #: () -> Hash[Symbol, untyped]
      def settings
        {}
      end

      #: (untyped) -> void
      def deliver!(message)
        message.encoded
      end
    end

    # With arguments, the method chooses how to deliver; without, it answers that.
    module Message
      #: (*untyped) -> untyped
      def delivery_method(*choice)
        choice.empty? ? Nowhere.new : super # steep:ignore
      end
    end

    Hooks.on("Mail::Message") { |message| Hooks.patch(message, Message) }
  end
end
