# frozen_string_literal: true

require "test_helper"

class LogTest < Minitest::Test
  def log(text) = Paceline::Sandbox::Log.new(write("server.log", text))

  def test_exceptions_as_rails_puma_and_ruby_print_them
    {
      "[ab-12] ActiveRecord::RecordNotFound (Couldn't find Post):" => "ActiveRecord::RecordNotFound (Couldn't find Post)",
      "F, [2025-01-01T10:00:00 #1] FATAL -- : KeyError (key not found: :a):" => "KeyError (key not found: :a)",
      'Rack app ("GET /" - (127.0.0.1)): #<RuntimeError: boom>' => "RuntimeError: boom",
      "! Unable to load application: LoadError: no pg" => "LoadError: no pg",
      "config.ru:1:in `block in <main>': boom (RuntimeError)" => "boom (RuntimeError)",
      "config.ru:1:in 'App.boot': boom (App::Broken)" => "boom (App::Broken)",
      "\e[31mNameError: no Post\e[0m" => "NameError: no Post"
    }.each { |line, exception| assert_equal exception, log("OldError: before\n#{line}\napp.rb:3:in `call'\n").exception }
  end

  def test_ordinary_lines_are_no_exceptions
    assert_nil log(<<~LOG).exception
      * Puma version: 6.4.2 (ruby 3.1.2-p20) ("The Eagle of Durango")
      [ab-12] Completed 200 OK in 5ms (Views: 1.0ms | ActiveRecord: 0.2ms)
      D, [2025-01-01T10:00:00 #1] DEBUG -- : TRANSACTION (0.1ms)
    LOG
  end

  def test_what_came_before_the_mark_is_not_blamed
    marked = log("OldError: before\n").tap(&:mark)
    File.write(marked.path, "fine\n", mode: "a")

    assert_equal ["fine\n", nil], [marked.recent, marked.exception]
  end

  def test_an_account_has_the_cause_and_a_short_backtrace
    account = log("a.rb:1:in `boot': boom \xFF (RuntimeError)\n#{"\tfrom b.rb:2:in `load'\n" * 50}").account

    assert_match(/\ACause: boom . \(RuntimeError\)$/, account)
    assert_equal 2, account.scan("from b.rb").size
    assert_equal "It logged nothing.", Paceline::Sandbox::Log.new("#{tmp}/none").account.lines.first.chomp
  end

  def test_a_long_log_is_cut_between_lines
    lines = (1..500).map { |number| "line #{number} ends\n" }
    kept = log(lines.join).abridged(401).lines

    assert_equal [lines.first, lines.last, ["[... left out ...]\n"]], [kept.first, kept.last, kept - lines]
  end
end
