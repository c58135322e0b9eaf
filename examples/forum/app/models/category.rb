class Category < ApplicationRecord
  has_many :topics, dependent: :restrict_with_exception

  validates :name, presence: true, uniqueness: true
  validates :description, presence: true

  scope :alphabetical, -> { order(:name) }
end
