class User < ApplicationRecord
  has_secure_password
  has_secure_token :api_token

  has_many :sessions, dependent: :delete_all
  has_many :drafts, dependent: :delete_all
  has_many :topics, dependent: :restrict_with_exception
  has_many :posts, dependent: :restrict_with_exception

  normalizes :login, with: ->(login) { login.strip.downcase }
  validates :login, uniqueness: true, format: /\A[a-z0-9_]{1,30}\z/

  def to_param = login
end
