class CreateUsersAndSessions < ActiveRecord::Migration[7.2]
  def change
    create_table :users do |t|
      t.string :login, null: false, index: {unique: true}
      t.string :password_digest, null: false
      t.string :api_token, null: false, index: {unique: true}
      t.timestamps
    end

    create_table :sessions do |t|
      t.references :user, type: :bigint, null: false, foreign_key: true
      t.string :ip_address
      t.string :user_agent
      t.timestamps
    end
  end
end
