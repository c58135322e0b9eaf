# frozen_string_literal: true

module Paceline
  module Machine
    # Settings from old tuning guides that do harm today, or nothing.
    class OldAdvice < CheckupTopic
      #: () -> Array[Finding]
      def findings = [timestamps, recycle, lowered_backlog, *needless]

      private

      #: () -> Finding
      def timestamps
        reason = "Without timestamps a port in TIME_WAIT cannot be reused, so ports run out sooner."
        setting("net.ipv4.tcp_timestamps", 1, reason) { |value| value.zero? }
      end

      #: () -> Finding
      def recycle
        name = "net.ipv4.tcp_tw_recycle"
        return Finding.new(name, :ok, "gone since Linux 4.12", nil, nil) if !sysctl(name) && linux_from?("4.12")

        setting(name, 0, "It drops connections from clients that share an address.") { |value| value.positive? }
      end

      #: () -> Finding
      def lowered_backlog
        default = (linux_from?("5.4") == false) ? 128 : 4096
        reason = "Guides raised it from 128, but Linux has had 4096 since 5.4. This is below the default."
        setting("net.core.somaxconn", default, reason) { |value| value < default }
      end

      # These do no harm, so they are named only where someone has set them.
      #
      #: () -> Array[Finding]
      def needless
        [
          setting("net.ipv4.tcp_fin_timeout", 60, "It does not shorten TIME_WAIT, as guides say.", :note) { |value| value < 60 },
          setting("net.ipv4.tcp_low_latency", 0, "Linux has ignored it since 4.14.", :note) { |value| value.positive? && linux_from?("4.14") }
        ].select { |finding| finding.status == :note }
      end

      #: (String, Integer, String, ?Symbol) { (Integer) -> boolish } -> Finding
      def setting(name, default, reason, status = :warning)
        judge(name, sysctl(name)&.first, "#{reason} Take it out of /etc/sysctl.conf or /etc/sysctl.d too.",
          "sudo sysctl -w #{name}=#{default}", status) { |value| [value.to_s, yield(value)] }
      end
    end
  end
end
