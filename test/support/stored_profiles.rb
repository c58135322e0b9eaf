# frozen_string_literal: true

require "paceline"

# Writes run folders of made-up profiles.
module StoredProfiles
  Profile = Paceline::Profile

  SETTINGS = {"users" => 1, "margin" => 0.02, "confidence" => 0.95, "seed" => 1, "metric" => "mean_ms"}.freeze
  OPTIONS = {"mode" => "wall", "scope" => "requests", "profiler" => "vernier", "interval" => 1.0}.freeze
  ENDPOINTS = ["GET /a", "GET /b"].freeze

  module_function

  # A name in lower case is the app's, one such as `rack:Rack#call` is a gem's, and any other is in C.
  def frame(name)
    gem, inner = name.match(/\A([a-z0-9]+):(.+)/)&.captures
    return Profile::Frame.new(inner, "#{gem}/lib/#{gem}.rb", 1, gem) if gem

    name.match?(/\A[A-Z(]/) ? Profile::Frame.new(name) : Profile::Frame.new(name, "app/#{name[/\w+/]}.rb", 10, Profile::Frame::APP)
  end

  # Each stack is names with semicolons between them, and has its milliseconds. `@1` at its end is the second endpoint.
  def capture(stacks, requests: {0 => 10}, queries: [], rest: 0.0)
    model = Profile::Model.new
    stacks.each do |stack, weight|
      names, endpoint = stack.split("@")
      node = names.split(";").reduce(-1) { |parent, name| model.node(parent, model.frame(frame(name)), 12) }
      state = (names == Profile::Frame::GC) ? "gc" : "running"
      model.add(Profile::Sample.new(node, endpoint.to_i, "thread #{endpoint.to_i}", state, weight.to_f, weight.ceil))
    end
    Profile::Capture.new(model, requests, model.total + rest, Profile::Capture::Query.list(queries))
  end

  # A random tree of exactly so many nodes, some hundred deep, with a sample at each.
  def forest(size, random = Random.new(1))
    model = Profile::Model.new
    funcs = Array.new(5000) { |index| model.frame(frame(index.even? ? "method_#{index}" : "gem#{index % 30}:Library#method_#{index}")) }
    until (count = model.parents.size) == size
      parent = (random.rand < 0.9) ? count - 1 : random.rand(-1...count)
      node = model.node(parent, funcs.sample(random: random), 1)
      model.add(Profile::Sample.new(node, 0, "main", "running", random.rand, 1))
    end
    Profile::Capture.new(model, {0 => 100}, model.total)
  end

  def profile(dir, capture, options = {})
    write(dir, "profile", ["app"], [[capture]], plan: {"profile" => OPTIONS.merge(options)})
  end

  # Each round is the baseline's capture and the variant's.
  def explained(dir, rounds)
    write(dir, "compare", %w[old new], rounds, head: {"explanation" => OPTIONS.merge("variants" => ["new"])})
  end

  def write(dir, command, names, rounds, plan: {}, head: {})
    writer = Paceline::Run::Writer.new(dir, Paceline::Secrets.new)
    variants = names.map { |name| {"name" => name, "knobs" => {}} }
    writer.begin(command, {"settings" => SETTINGS, "variants" => variants, "scenario" => {"endpoints" => ENDPOINTS}}.merge(plan))
    rounds.each.with_index(1) { |captures, index| write_round(writer, index, names.zip(captures)) }
    writer.amend({"ending" => {"status" => "done"}}.merge(head))
    writer.close
    Paceline::Report::Result.of(Paceline::Run::Folder.new(dir))
  end

  def write_round(writer, index, captures)
    round = writer.round(index, :diagnostic)
    records = captures.each_with_index.map do |(name, capture), place|
      round.requests(place)
      capture.write(writer.dir, "#{index}-#{place}.json.gz")
      {"name" => name, "file" => place + 1, "group" => 0, "notes" => [], "profile" => "#{index}-#{place}.json.gz"}
    end
    round.finish({"index" => index, "kind" => "diagnostic", "seconds" => 1.0, "warmed_up" => true, "variants" => records})
  end
end
