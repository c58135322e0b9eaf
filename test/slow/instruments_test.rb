# frozen_string_literal: true

require "support/audits"
require "support/generated_apps"
require "yaml"

# Real profilers and agents, installed from the network the first time. None is given anywhere to send to.
class InstrumentsTest < EndToEnd
  include Audits
  include GeneratedApps

  GEMS = %w[rack-mini-profiler bullet sentry-ruby opentelemetry-sdk].freeze
  SET_UP = <<~RUBY
    on = ENV["INSTRUMENTS"] == "on"
    Rack::MiniProfiler.config.storage = Rack::MiniProfiler::MemoryStore
    Bullet.enable = on
    Sentry.init do |config|
      config.dsn = "http://key@127.0.0.1/1"
      config.transport.transport_class = Sentry::DummyTransport
      config.traces_sample_rate = on ? 1.0 : 0.0
    end
    Rails.application.config.middleware.use Sentry::Rack::CaptureExceptions
    OpenTelemetry.tracer_provider = OpenTelemetry::SDK::Trace::TracerProvider.new
    OpenTelemetry.tracer_provider.tracer.in_span("boot") {}
  RUBY
  PAGE = <<~RUBY
    cookies[:account] = params[:account] if params[:account]
    Rack::MiniProfiler.authorize_request if request.cookies["account"] == "admin"
    OpenTelemetry.tracer_provider.tracer.in_span("page") {} if ENV["INSTRUMENTS"] == "on"
  RUBY

  def test_only_those_that_record_the_requests_are_named
    app = instrumented_app
    guest, admin = %w[guest admin].map { |account| ["--config", signed_in_as(account)] }

    assert_empty named(bench(app, *guest))
    assert_equal ["rack-mini-profiler"], named(check(app, *admin))
    assert_equal ["Bullet", "OpenTelemetry", "Sentry's tracing", "rack-mini-profiler"],
      named(bench(app, *admin, "--set", "env.INSTRUMENTS=on", "--set", "workers=2", "--set", "preload=on"))
  end

  private

  def named(run) = run.out.scan(/other_instruments.*?records these requests with (.+?)\. /m).flatten

  def signed_in_as(account)
    scenario = {"sign_in" => [{"get" => "/page?account=#{account}"}], "actions" => {"page" => {"steps" => [{"get" => "/page"}]}}}
    write("#{account}.yml", YAML.dump("scenario" => scenario))
  end

  def instrumented_app
    app = library_with(PAGE, rails: RAILS)
    edit("#{app}/Gemfile", /\z/, GEMS.map { |name| %(gem "#{name}"\n) }.join)
    edit("#{app}/config/application.rb", "action_view/railtie]", "action_view/railtie #{GEMS.join(" ")}]")
    write("library/config/initializers/instruments.rb", SET_UP)
    bundle(app, "install")
    app
  end
end
