# frozen_string_literal: true

require "test_helper"

class ComposeFileTest < Minitest::Test
  def hosts = Paceline::Stores::ComposeFile.database_hosts(tmp).sort

  def test_only_services_that_are_database_servers_count
    write("docker-compose.yml", <<~YAML)
      x-server: &server { image: "docker.io/library/postgres:18-alpine" }
      services:
        db: { <<: *server, container_name: Shop_db }
        pooler: { image: bitnami/pgbouncer }
        tunnel: { image: "postgres:5000/cloud-sql-proxy" }
        web: { build: . }
    YAML
    write(".devcontainer/compose.yaml", "services: { mysql: { image: mysql/mysql-server:8.0 } }")

    assert_equal %w[db mysql shop_db], hosts
  end

  def test_a_service_that_another_file_makes_a_proxy_does_not_count
    write("compose.yml", "services: { db: { image: mariadb }, other: { image: mariadb } }")
    write("compose.override.yml", "services: { db: { image: haproxy }, other: { ports: [1] } }")

    assert_equal %w[other], hosts
  end

  def test_a_broken_file_names_no_server
    ["services: [", "- db", "services: { db: }", ""].each do |text|
      write("compose.yml", text)

      assert_empty hosts
    end
  end
end
