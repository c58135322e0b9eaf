# frozen_string_literal: true

require "test_helper"

# Gives the text that a writer's edits make of a source.
module Editing
  Fix = Paceline::Fix

  def edited(text, path = "app/controllers/topics_controller.rb")
    edits = yield Fix::Source.new(path, text)
    edits && Fix::Edit.apply(edits)
  end

  def assert_unsafe(reason, &) = assert_match(reason, assert_raises(Fix::Unsafe, &).message)
end
