# A topic that only its author can see so far.
class Draft < ApplicationRecord
  belongs_to :category
  belongs_to :user

  validates :title, presence: true, length: {maximum: Topic::MAX_TITLE_LENGTH}
  validates :body, length: {maximum: Post::MAX_LENGTH}

  scope :recent, -> { order(updated_at: :desc, id: :desc) }

  def publish
    with_lock do
      Topic.create(category:, user:, title:, body:).tap { |topic| destroy! if topic.persisted? }
    end
  end
end
