# The text that a post had before an edit.
class Revision < ApplicationRecord
  belongs_to :post, counter_cache: true

  scope :newest, -> { order(id: :desc) }
end
