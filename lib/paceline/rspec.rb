# frozen_string_literal: true

require "rspec/core"
require "rspec/expectations"
require_relative "../paceline"

# With this, a matcher has `and` and `or`.
Paceline::Testing::Matcher.include(RSpec::Matchers::Composable)

RSpec.configure { |config| config.include(Paceline::Testing::Matchers) }
