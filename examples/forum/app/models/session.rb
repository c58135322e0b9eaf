class Session < ApplicationRecord
  belongs_to :user

  normalizes :user_agent, with: ->(agent) { agent.truncate(255) }
end
