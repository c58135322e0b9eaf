class CreateDiscussions < ActiveRecord::Migration[7.2]
  def change
    create_table :categories do |t|
      t.string :name, null: false, index: {unique: true}
      t.string :description, null: false
      t.integer :topics_count, null: false, default: 0
      t.timestamps
    end

    create_table :topics do |t|
      t.references :category, type: :bigint, null: false, foreign_key: true, index: false
      t.references :user, type: :bigint, null: false, foreign_key: true
      t.string :title, null: false
      t.integer :posts_count, null: false, default: 0
      t.datetime :last_posted_at, null: false
      t.timestamps
      t.index %i[last_posted_at id]
      t.index %i[category_id last_posted_at id]
    end

    create_table :posts do |t|
      t.references :topic, type: :bigint, null: false, foreign_key: true, index: false
      t.references :user, type: :bigint, null: false, foreign_key: true, index: false
      t.text :body, null: false
      t.integer :revisions_count, null: false, default: 0
      t.timestamps
      t.index %i[topic_id id]
      t.index %i[user_id id]
    end

    create_table :revisions do |t|
      t.references :post, type: :bigint, null: false, foreign_key: true
      t.text :body, null: false
      t.datetime :created_at, null: false
    end

    create_table :attachments do |t|
      t.references :post, type: :bigint, null: false, foreign_key: true
      t.string :filename, null: false
      t.string :content_type, null: false
      t.integer :byte_size, null: false
      t.timestamps
    end

    create_table :drafts do |t|
      t.references :category, type: :bigint, null: false, foreign_key: true
      t.references :user, type: :bigint, null: false, foreign_key: true, index: false
      t.string :title, null: false
      t.text :body
      t.timestamps
      t.index %i[user_id updated_at]
    end
  end
end
