# frozen_string_literal: true

require "support/end_to_end"

class SubdomainsTest < EndToEnd
  APP = <<~'RUBY'
    note(request.host, request.path, request.cookies.keys.sort.join(",").prepend("cookies="), env["HTTP_X_KEY"])
    case request.path
    when "/enter"
      cookies = ["shared=1; Domain=shop.test", "own=1"]
      [302, {"location" => "https://#{request.host.sub("login", "app")}/home", "set-cookie" => cookies}, []]
    when "/home" then "<turbo-frame id=side src=/side></turbo-frame>"
    else "<turbo-frame id=side><p>#{ENV["SIDE"]}</p><p>#{env["HTTP_X_KEY"] if ENV["SIDE"] == "new"}</p></turbo-frame>"
    end
  RUBY
  CONFIG = <<~YAML
    scenario:
      data: { team: [acme] }
      host: login-{{team}}.shop.test
      sign_in:
        tokens: { key: '%w[made in the rack app].join("_")' }
      headers: { X-Key: "{{key}}" }
      actions:
        enter: [get: /enter]
  YAML

  def test_a_step_follows_a_redirect_to_a_subdomain_and_loads_its_frame_there
    run = compare(rack_app(APP, config: CONFIG), "--vary", "env.SIDE=old,new", "--rounds", "2", "--out", "run")

    assert_equal [
      %w[login-acme.shop.test /enter cookies=], %w[app-acme.shop.test /home cookies=shared],
      %w[app-acme.shop.test /side cookies=shared], %w[login-acme.shop.test /enter cookies=own,shared]
    ].map { _1 + %w[made_in_the_rack_app] }, journal.uniq
    assert_equal ["", " (redirected)", " (frames)"].map { "enter: GET /enter#{_1}" }, run.variants("endpoints").last.map { _1["name"] }
    assert_equal ["enter: GET /enter (redirected)"], run.json["responses"].map { _1["endpoint"] }
    refute_stored "#{tmp}/run", "made_in_the_rack_app"
    refute_includes run.out, "made_in_the_rack_app"
  end
end
