# frozen_string_literal: true

require "minitest"
require "minitest/test"
require_relative "../paceline"

Minitest::Test.include(Paceline::Testing::Assertions)
