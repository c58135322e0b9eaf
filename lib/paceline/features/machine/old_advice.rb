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
        if !sysctl(name) && linux_from?("4.12")
          return Finding.new(name, :ok, "gone since Linux 4.12", nil, nil)
        end

        setting(name, 0, "It drops connections from clients that share an address.", &:positive?)
      end

      #: () -> Finding
      def lowered_backlog
        default = (linux_from?("5.4") == false) ? 128 : 4096
        reason = "Guides raised it from 128, but Linux has had 4096 since 5.4. " \
          "This is below the default."
        setting("net.core.somaxconn", default, reason) { |value| value < default }
      end

      # These do no harm, so they are named only where someone has set them.
      #
      #: () -> Array[Finding]
      def needless = [fin_timeout, low_latency].select { |finding| finding.status == :note }

      #: () -> Finding
      def fin_timeout
        reason = "It does not shorten TIME_WAIT, as guides say."
        setting("net.ipv4.tcp_fin_timeout", 60, reason, :note) { |value| value < 60 }
      end

      #: () -> Finding
      def low_latency
        setting("net.ipv4.tcp_low_latency", 0, "Linux has ignored it since 4.14.", :note) do |value|
          value.positive? && linux_from?("4.14")
        end
      end

      #: (String, Integer, String, ?Symbol) { (Integer) -> boolish } -> Finding
      def setting(name, default, reason, status = :warning)
        reason = "#{reason} Take it out of /etc/sysctl.conf or /etc/sysctl.d too."
        remedy = "sudo sysctl -w #{name}=#{default}"
        judge(name, sysctl(name)&.first, reason, remedy, status) do |value|
          [value.to_s, yield(value)]
        end
      end
    end
  end
end
