namespace :pitfalls do
  desc "Add the index, the large file and the long drafts that the pages of PitfallsController need"
  task prepare: :environment do
    Post.lease_connection.add_index(:posts, :updated_at, if_not_exists: true)
    text = Post.pluck(:body).join("\n\n")
    PitfallsController::ARCHIVE.write(text)

    User.find_or_create_by!(login: "novelist") do |user|
      user.password = SecureRandom.hex
      category = Category.first
      300.times { |index| user.drafts.new(category:, title: "Chapter #{index + 1}", body: text[index * 1000, Post::MAX_LENGTH]) }
    end
  end
end
