namespace :pitfalls do
  desc "Add the index and the large file that the pages of PitfallsController need"
  task prepare: :environment do
    Post.lease_connection.add_index(:posts, :updated_at, if_not_exists: true)
    PitfallsController::ARCHIVE.write(Post.pluck(:body).join("\n\n"))
  end
end
