ActiveRecord::Schema[7.2].define(version: 2025_01_01_000002) do
  create_table "attachments", force: :cascade do |t|
    t.bigint "post_id", null: false
    t.string "filename", null: false
    t.string "content_type", null: false
    t.integer "byte_size", null: false
    t.datetime "created_at", null: false
    t.datetime "updated_at", null: false
    t.index ["post_id"], name: "index_attachments_on_post_id"
  end

  create_table "categories", force: :cascade do |t|
    t.string "name", null: false
    t.string "description", null: false
    t.integer "topics_count", default: 0, null: false
    t.datetime "created_at", null: false
    t.datetime "updated_at", null: false
    t.index ["name"], name: "index_categories_on_name", unique: true
  end

  create_table "drafts", force: :cascade do |t|
    t.bigint "category_id", null: false
    t.bigint "user_id", null: false
    t.string "title", null: false
    t.text "body"
    t.datetime "created_at", null: false
    t.datetime "updated_at", null: false
    t.index ["category_id"], name: "index_drafts_on_category_id"
    t.index ["user_id", "updated_at"], name: "index_drafts_on_user_id_and_updated_at"
  end

  create_table "posts", force: :cascade do |t|
    t.bigint "topic_id", null: false
    t.bigint "user_id", null: false
    t.text "body", null: false
    t.integer "revisions_count", default: 0, null: false
    t.datetime "created_at", null: false
    t.datetime "updated_at", null: false
    t.index ["topic_id", "id"], name: "index_posts_on_topic_id_and_id"
    t.index ["user_id", "id"], name: "index_posts_on_user_id_and_id"
  end

  create_table "revisions", force: :cascade do |t|
    t.bigint "post_id", null: false
    t.text "body", null: false
    t.datetime "created_at", null: false
    t.index ["post_id"], name: "index_revisions_on_post_id"
  end

  create_table "sessions", force: :cascade do |t|
    t.bigint "user_id", null: false
    t.string "ip_address"
    t.string "user_agent"
    t.datetime "created_at", null: false
    t.datetime "updated_at", null: false
    t.index ["user_id"], name: "index_sessions_on_user_id"
  end

  create_table "topics", force: :cascade do |t|
    t.bigint "category_id", null: false
    t.bigint "user_id", null: false
    t.string "title", null: false
    t.integer "posts_count", default: 0, null: false
    t.datetime "last_posted_at", null: false
    t.datetime "created_at", null: false
    t.datetime "updated_at", null: false
    t.index ["category_id", "last_posted_at", "id"], name: "index_topics_on_category_id_and_last_posted_at_and_id"
    t.index ["last_posted_at", "id"], name: "index_topics_on_last_posted_at_and_id"
    t.index ["user_id"], name: "index_topics_on_user_id"
  end

  create_table "users", force: :cascade do |t|
    t.string "login", null: false
    t.string "password_digest", null: false
    t.string "api_token", null: false
    t.datetime "created_at", null: false
    t.datetime "updated_at", null: false
    t.index ["api_token"], name: "index_users_on_api_token", unique: true
    t.index ["login"], name: "index_users_on_login", unique: true
  end

  add_foreign_key "attachments", "posts"
  add_foreign_key "drafts", "categories"
  add_foreign_key "drafts", "users"
  add_foreign_key "posts", "topics"
  add_foreign_key "posts", "users"
  add_foreign_key "revisions", "posts"
  add_foreign_key "sessions", "users"
  add_foreign_key "topics", "categories"
  add_foreign_key "topics", "users"
end
