# frozen_string_literal: true

require "yaml"

module Paceline
  module Stores
    # Finds the database servers that an app's Docker Compose files start beside it.
    module ComposeFile
      FILES = "{,.devcontainer/}{,docker-}compose*.{yml,yaml}"

      # Only a server itself counts. A proxy, such as PgBouncer, may lead to production.
      SERVER_IMAGE = %r{
        (\A|/)(postgres|postgresql|postgis|pgvector|timescaledb|mysql|mysql-server|mariadb|percona)
        ([:@][^/]*)?\z
      }x

      class << self
        # The host names that these servers have on Compose's network.
        #
        #: (String) -> Array[String]
        def database_hosts(dir)
          all = Dir.glob(FILES, base: dir).flat_map { |name| services(File.join(dir, name)) }
          servers, others = all.partition { |_, keys| keys["image"].to_s.match?(SERVER_IMAGE) }
          replaced = others.select { |_, keys| keys["image"] }
          names(servers) - names(replaced)
        end

        private

        # A file that cannot be read names no server.
        #
        #: (String) -> Array[[String, Hash[String, untyped]]]
        def services(path)
          file = YAML.safe_load(TextFile.peek(path), aliases: true, permitted_classes: [Symbol])
          found = file["services"] if file.is_a?(Hash)
          found.is_a?(Hash) ? found.select { |_, keys| keys.is_a?(Hash) }.to_a : []
        rescue Psych::Exception
          []
        end

        #: (Array[[String, Hash[String, untyped]]]) -> Array[String]
        def names(services)
          all = services.flat_map { |name, keys| [name, keys["container_name"], keys["hostname"]] }
          all.compact.map { |name| name.to_s.downcase }.uniq
        end
      end
    end
  end
end
