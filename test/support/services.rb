# frozen_string_literal: true

require "json"
require "puma"
require "puma/server"
require "stringio"
require "uri"

# GitHub's comments, GitLab's notes and Slack's webhook on loopback, as their documentation describes them.
class Services
  TOKEN = "token-that-may-write"
  READ_ONLY = "token-from-a-fork"
  HOOK = "/services/T000/B000/hooksecret123"

  # `troubles` are responses that the next requests get instead, or procs that are given the real one.
  attr_reader :comments, :messages, :requests, :troubles

  def initialize
    @comments, @messages, @requests, @troubles = Array.new(4) { [] }
    @server = Puma::Server.new(self, nil, log_writer: Puma::LogWriter.strings)
    @port = @server.add_tcp_listener("127.0.0.1", 0).addr[1]
    @server.run
  end

  def url = "http://127.0.0.1:#{@port}"

  def stop = @server.stop(true)

  def add(body) = {"id" => 1000 + comments.size, "body" => body}.tap { comments << _1 }

  def call(env)
    requests << env.values_at("REQUEST_METHOD", "PATH_INFO").join(" ")
    trouble = troubles.shift
    return trouble if trouble.is_a?(Array)

    answer = route(env, env["rack.input"].read.force_encoding("UTF-8"))
    trouble ? trouble.call(answer) : answer
  end

  private

  def route(env, body)
    case requests.last
    when "POST #{HOOK}" then slack(body)
    when %r{\A(GET|POST) /repos/o/r/issues/7/comments\z}, %r{\APATCH /repos/o/r/issues/comments/\d+\z} then github(env, body)
    when %r{\A(GET|POST) /projects/5/merge_requests/7/notes\z}, %r{\APUT /projects/5/merge_requests/7/notes/\d+\z}
      (env["HTTP_PRIVATE_TOKEN"] == TOKEN) ? serve(env, body, 20) : json(401, "message" => "401 Unauthorized")
    when %r{ /services/} then [404, {}, ["no_service"]]
    else json(404, "message" => "Not Found")
    end
  end

  def slack(body)
    text = JSON.parse(body)["text"] or return [400, {}, ["no_text"]]
    messages << text
    [200, {}, ["ok"]]
  end

  def github(env, body)
    token = env["HTTP_AUTHORIZATION"].to_s.delete_prefix("Bearer ")
    return json(401, "message" => "Bad credentials") unless [TOKEN, READ_ONLY].include?(token)
    return json(403, "message" => "Resource not accessible by integration") if token == READ_ONLY && env["REQUEST_METHOD"] != "GET"
    return json(422, "message" => "Validation Failed") if !body.empty? && JSON.parse(body)["body"].size > 65_536

    serve(env, body, 30)
  end

  def serve(env, body, usual)
    case env["REQUEST_METHOD"]
    when "GET" then page(env, URI.decode_www_form(env["QUERY_STRING"]).to_h.transform_values(&:to_i), usual)
    when "POST" then json(201, add(JSON.parse(body).fetch("body")))
    else json(200, comments.find { _1["id"] == env["PATH_INFO"][/\d+\z/].to_i }.merge!(JSON.parse(body)))
    end
  end

  def page(env, query, usual)
    size = [query.fetch("per_page", usual), 100].min
    number = query.fetch("page", 1)
    json(200, comments[(number - 1) * size, size].to_a).tap do |_, headers|
      headers["link"] = %(<#{url}#{env["PATH_INFO"]}?per_page=#{size}&page=#{number + 1}>; rel="next") if comments.size > number * size
    end
  end

  def json(status, value) = [status, {"content-type" => "application/json"}, [JSON.generate(value)]]
end
