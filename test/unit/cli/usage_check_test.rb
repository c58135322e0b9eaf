# frozen_string_literal: true

require "test_helper"

class UsageCheckTest < Minitest::Test
  {
    %w[compare --vary jit=off, yjit] => /`yjit` stands alone. Join/,
    %w[check --path /a /no/such/page] => /once for each path/,
    %w[bench --vary jit=off,yjit] => /has no --vary.*paceline compare/,
    %w[capacity --allow-errors 5%] => /--slo errors=PCT/,
    %w[bench --json] => /--format json/,
    %w[bench --rounds] => /--rounds needs a value/,
    %w[bench --round 3] => /paceline help bench/,
    %w[bench --metric p95] => /Did you mean `p95_ms`/
  }.each do |arguments, message|
    define_method("test_#{arguments.join("_")}") do
      status = nil
      _, complaint = capture_io { status = Paceline::CLI::Main.call(arguments) }

      assert_equal 2, status
      assert_match message, complaint
    end
  end
end
