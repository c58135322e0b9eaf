# frozen_string_literal: true

require "fileutils"
require "socket"

# The servers that the load benchmarks aim at. Each yields its URL, on loopback.
module Servers
  module_function

  # About 20 KB, like a page of the forum. nginx fills in a new token each time.
  def page(token, id)
    posts = Array.new(40) { |index| "<article><h2><a href=\"/users/#{index}\">User #{index}</a></h2><p>#{"Some plain words. " * 24}</p></article>\n" }
    <<~HTML
      <!DOCTYPE html><html><head><title>A topic</title><meta name="csrf-token" content="#{token}" /></head>
      <body>#{posts.join}
      <form id="#{id}" action="/posts" accept-charset="UTF-8" method="post">
      <input type="hidden" name="authenticity_token" value="#{token}" autocomplete="off" />
      <textarea name="post[body]"></textarea><input type="submit" name="commit" value="Reply" /></form></body></html>
    HTML
  end

  def nginx
    Dir.mktmpdir do |dir|
      port = TCPServer.open("127.0.0.1", 0) { |free| free.local_address.ip_port }
      {"topic" => "post-form", "sign-in" => "sign-in"}.each do |name, id|
        File.write("#{dir}/#{name}.html", page('<!--# echo var="request_id" -->', id).sub("/posts", (name == "topic") ? "/posts" : "/session"))
      end
      File.write("#{dir}/page.html", page("token", "post-form"))
      FileUtils.cp("#{__dir__}/rails_headers.conf", dir)
      File.write("#{dir}/nginx.conf", File.read("#{__dir__}/nginx.conf").gsub(/\bPORT\b/, port.to_s))
      Paceline::Load::OpenFiles.allow(4096, needed: 2100)
      running(Process.spawn("nginx", "-p", dir, "-c", "nginx.conf", "-e", "stderr"), port) { |url| yield url }
    end
  end

  # Answers every request after so many seconds.
  def slow(seconds)
    body = page("token", "post-form")
    response = "HTTP/1.1 200 OK\r\nx-request-id: #{"0" * 16}\r\ncontent-type: text/html\r\n" \
      "content-length: #{body.bytesize}\r\n\r\n#{body}"
    TCPServer.open("127.0.0.1", 0) do |server|
      pid = fork do
        GC.disable
        loop { Thread.new(server.accept) { |client| answer(client, seconds, response.b) } }
      ensure
        exit!
      end
      running(pid, server.local_address.ip_port) { |url| yield url }
    end
  end

  def answer(client, seconds, response)
    request = +""
    id_at = response.index("0" * 16)
    while client.readpartial(4096, request)
      response[id_at, 16] = format("%016x", rand(1 << 60))
      sleep(seconds)
      client.write(response)
    end
  rescue IOError, SystemCallError
    client.close
  end

  def forum
    Benchmarks.with_workshop(Benchmarks::FORUM, {}) do |workshop|
      subject = workshop.subjects.first
      subject.start(Paceline::Experiment::Round::Key.new(1, 1, :diagnostic)) {}
      yield "http://localhost:#{subject.send(:server).port}"
    end
  end

  def running(pid, port)
    sleep 0.5
    yield "http://127.0.0.1:#{port}"
  ensure
    Process.kill("TERM", pid)
    Process.wait(pid)
  end
end
