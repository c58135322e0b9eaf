class Post < ApplicationRecord
  MAX_LENGTH = 10_000

  belongs_to :topic, counter_cache: true
  belongs_to :user
  has_many :revisions, dependent: :delete_all
  has_many :attachments, dependent: :delete_all

  normalizes :body, with: ->(body) { body.encode(universal_newline: true).rstrip }
  validates :body, presence: true, length: {maximum: MAX_LENGTH}

  after_create -> { topic.touch(:last_posted_at, time: created_at) }
  after_update -> { revisions.create!(body: body_before_last_save) }, if: :saved_change_to_body?

  scope :newest, -> { order(id: :desc) }

  # The lock reloads the post, so that the revision holds the text that was really replaced.
  def revise(body)
    with_lock { update(body:) }
  end

  def edited? = revisions_count.positive?

  def position = topic.posts.where(id: ..id).count
end
