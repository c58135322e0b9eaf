# frozen_string_literal: true

require "test_helper"

class MountsTest < Minitest::Test
  include Paceline::Sandbox

  # With a mount below TMPDIR, each other folder in TMPDIR is to be copy-on-write by itself.
  def test_writes_reach_the_workspace_even_if_it_is_among_the_copy_on_write_folders
    Workspace.open do |workspace|
      enforcement = EnforcementCheck.new(workspace).best
      skip "This system has no mount namespaces" unless enforcement.namespace

      folders = [workspace.dir, tmp]
      enforcement.define_singleton_method(:folders) { folders }

      assert touch_in(folders, workspace, enforcement)
      assert_equal [true, false], folders.map { |folder| File.exist?("#{folder}/new") }
    end
  end

  private

  def touch_in(folders, workspace, enforcement)
    channel = Channel.new("#{workspace.dir}/probe")
    confinement = Confinement.new(workspace, enforcement, channel,
      writable: [workspace.dir], layer: CopyOnWriteLayer.new("#{workspace.dir}/layer"),
      allow_list: Warden::AllowList.new([], originals: [], open: false))
    command = ["touch", *folders.map { |folder| "#{folder}/new" }]
    confinement.spawn(command, env: ENV.slice("PATH"), dir: "/", log: "#{channel.folder}/log").wait
  end
end
