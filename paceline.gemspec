# frozen_string_literal: true

require_relative "lib/paceline/version"

Gem::Specification.new do |spec|
  spec.name = "paceline"
  spec.version = Paceline::VERSION
  spec.authors = ["The Paceline maintainers"]
  spec.summary = "The performance lab for Rails apps and Ruby programs"
  spec.description = "Boots an unmodified app under variants, drives it as signed-in users, " \
    "and gives a verdict that holds on a noisy machine."
  spec.license = "MIT"
  spec.required_ruby_version = ">= 3.1"
  spec.metadata["rubygems_mfa_required"] = "true"

  # The forum is for `paceline demo` and `paceline suite`, without what running it leaves behind.
  forum = %w[{app,bin,config,db,lib,storage/attachments}/**/* public/*.html Gemfile* Rakefile config.ru *.{csv,md,yml}]
  spec.files = Dir.glob(%w[lib/**/* exe/* suite/* docs/* README.md CHANGELOG.md LICENSE] + forum.map { |glob| "examples/forum/#{glob}" }, base: __dir__)
    .select { |path| File.file?(File.join(__dir__, path)) }
  spec.bindir = "exe"
  spec.executables = Dir.glob("*", base: File.join(__dir__, "exe"))

  spec.add_dependency "activesupport", ">= 6.1"
  spec.add_dependency "csv", ">= 3.2"
  spec.add_dependency "ffi", ">= 1.15"
  spec.add_dependency "http-cookie", ">= 1.0.5"
  spec.add_dependency "nio4r", ">= 2.5"
  spec.add_dependency "nokogiri", ">= 1.13"
  spec.add_dependency "prism", ">= 1.0"
  spec.add_dependency "rainbow", ">= 3.0"
  spec.add_dependency "terminal-table", ">= 3.0"
  spec.add_dependency "thor", ">= 1.3"
  spec.add_dependency "unicode-display_width", ">= 2.0"
  spec.add_dependency "vega", ">= 0.4"
  spec.add_dependency "websocket-driver", ">= 0.7.7"
  spec.add_dependency "zeitwerk", ">= 2.6"
end
