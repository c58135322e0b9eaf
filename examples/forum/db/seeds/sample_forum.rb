require_relative "prose"

# Fills an empty database. Ids are left to the database, so that its sequences stay in step.
class SampleForum
  USERS = 50
  TOPICS = 300
  ATTACHMENTS = 60
  OPENED_AT = Time.utc(2024, 1, 1)
  CATEGORIES = {
    "General" => "Anything on two wheels.",
    "Routes" => "Where to ride, and where not to.",
    "Repairs" => "Creaks, wobbles and their cures.",
    "Equipment" => "What to buy and what to leave at home.",
    "Touring" => "Rides that last longer than a day.",
    "Events" => "Group rides and races."
  }.freeze

  def initialize(random)
    @random = random
    @prose = Prose.new(random)
  end

  def create
    ApplicationRecord.transaction do
      user_ids = insert(User, users)
      category_ids = insert(Category, categories)
      insert(Topic, topics(category_ids, user_ids))
      post_ids = insert(Post, Topic.order(:id).flat_map { |topic| posts(topic, user_ids) })
      insert(Attachment, attachments(post_ids))
      category_ids.each { |id| Category.reset_counters(id, :topics) }
    end
  end

  private

  def users
    salt = format("$2a$%02d$%s", BCrypt::Engine::MIN_COST, "." * 22)
    digest = BCrypt::Engine.hash_secret("password", salt)
    (1..USERS).map { |number| {login: "user#{number}", password_digest: digest, api_token: "sample-token-#{number}"} }
  end

  def categories
    CATEGORIES.map { |name, description| {name:, description:} }
  end

  def topics(category_ids, user_ids)
    Array.new(TOPICS) do |index|
      created_at = OPENED_AT + index.days
      replies = @random.rand((index % 10).zero? ? 30..70 : 2..20)
      {category_id: pick(category_ids), user_id: pick(user_ids), title: @prose.title,
       posts_count: replies + 1, created_at:, last_posted_at: created_at + replies.hours}
    end
  end

  def posts(topic, user_ids)
    Array.new(topic.posts_count) do |index|
      {topic_id: topic.id, user_id: index.zero? ? topic.user_id : pick(user_ids),
       body: @prose.markdown, created_at: topic.created_at.utc + index.hours}
    end
  end

  def attachments(post_ids)
    files = Attachment::ROOT.children.sort
    post_ids.sample(ATTACHMENTS, random: @random).map do |post_id|
      file = pick(files)
      {post_id:, filename: file.basename.to_s, content_type: Rack::Mime.mime_type(file.extname), byte_size: file.size}
    end
  end

  def insert(model, rows)
    rows.each_slice(500) do |slice|
      model.insert_all!(slice.map { |row| stamp(row) })
    end
    model.order(:id).ids
  end

  def stamp(row)
    time = row.fetch(:created_at, OPENED_AT)
    row.merge(created_at: time, updated_at: time)
  end

  def pick(items) = items.sample(random: @random)
end
