# frozen_string_literal: true

# Makes git repositories for tests of refs.
module Repositories
  def git(dir, *arguments)
    execute!("git", "-C", dir, "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments)
  end

  # Commits all that is in the folder, and tags it.
  def commit(dir, tag)
    git(dir, "init", "--quiet") unless File.exist?(File.join(dir, ".git"))
    git(dir, "add", "--all")
    git(dir, "commit", "--quiet", "--message", tag)
    git(dir, "tag", tag)
  end
end
