# frozen_string_literal: true

module Paceline
  module Machine
    # What can stop a server before its own speed does.
    class Limits < CheckupTopic
      # Puma asks for this backlog.
      BACKLOG = 1024

      # Linux's own range has this many.
      PORTS = 28_232

      #: () -> Array[Finding]
      def findings = [open_files, backlog, ports, buffers, scheduler]

      private

      #: () -> Finding
      def open_files
        hard = @facts.open_files_max.to_i
        remedy = "ulimit -n #{[hard, 65_536].min}"
        remedy = "sudo prlimit --pid $$ --nofile=65536:65536" if hard < 4096
        reason = "Each connection is an open file, and a proxy needs two."
        judge("open files", @facts.open_files, reason, remedy) do |soft|
          ["#{soft}, at most #{hard}", soft < 4096]
        end
      end

      #: () -> Finding
      def backlog
        reason = "It silently cuts the backlog of #{BACKLOG} that Puma asks for. " \
          "A connection beyond it is retried a second later."
        remedy = "sudo sysctl -w net.core.somaxconn=4096"
        judge("somaxconn", sysctl("net.core.somaxconn")&.first, reason, remedy) do |size|
          [size.to_s, size < BACKLOG]
        end
      end

      #: () -> Finding
      def ports
        range = sysctl("net.ipv4.ip_local_port_range")
        reason = "A closed connection holds its port for a minute, so they soon run out."
        remedy = "sudo sysctl -w net.ipv4.ip_local_port_range='32768 60999'"
        judge("port range", (range if range&.size == 2), reason, remedy) do |ends|
          from = ends.fetch(0)
          to = ends.fetch(1)
          ["#{from} to #{to}", to - from + 1 < PORTS]
        end
      end

      # TCP grows its buffers by itself, up to the last number of each setting.
      #
      #: () -> Finding
      def buffers
        sizes = %w[rmem wmem].filter_map { |name| sysctl("net.ipv4.tcp_#{name}")&.last }
        reason = "A response that does not fit holds its worker until the client has read it."
        remedy = "sudo sysctl -w net.ipv4.tcp_rmem='4096 131072 6291456' " \
          "net.ipv4.tcp_wmem='4096 16384 4194304'"
        judge("socket buffers", (sizes if sizes.size == 2), reason, remedy) do |both|
          receive = both.fetch(0)
          send = both.fetch(1)
          ["up to #{receive / 1024} KB in, #{send / 1024} KB out", both.min.to_i < 1 << 20]
        end
      end

      #: () -> Finding
      def scheduler
        schedulers = @facts.io_schedulers || {} #: Hash[String, String]
        disk, name = schedulers.find { |_, chosen| %w[bfq cfq].include?(chosen) }
        better = (name == "cfq") ? "deadline" : "mq-deadline"
        reason = "#{name} delays requests to be fair, which slows a database's commits."
        remedy = "echo #{better} | sudo tee /sys/block/#{disk}/queue/scheduler"
        judge("I/O scheduler", @facts.io_schedulers, reason, remedy) do |all|
          [Figures.list(all.map { |pair| pair.join(": ") }), disk]
        end
      end
    end
  end
end
