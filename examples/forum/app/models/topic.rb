class Topic < ApplicationRecord
  MAX_TITLE_LENGTH = 200

  belongs_to :category, counter_cache: true
  belongs_to :user
  has_many :posts, -> { order(:id) }, inverse_of: :topic, dependent: :destroy

  # The text of the opening post, while the topic is new.
  attr_accessor :body

  normalizes :title, with: ->(title) { title.squish }
  validates :title, presence: true, length: {maximum: MAX_TITLE_LENGTH}
  validates :body, presence: true, length: {maximum: Post::MAX_LENGTH}, on: :create

  # Locking the parent before the insert keeps concurrent counter updates from deadlocking on MariaDB.
  before_create -> { category.lock! }
  before_create -> { self.last_posted_at ||= Time.current }
  after_create -> { Post.create!(topic: self, user:, body:) }

  scope :latest, -> { order(last_posted_at: :desc, id: :desc) }
  scope :listed, -> { latest.preload(:category, :user) }

  def reply(user:, body:)
    with_lock { posts.create(user:, body:) }
  end
end
