# Pages that are slow on purpose while FORUM_PITFALLS names them, each with its remedy beside it.
# A comment marks the line that is to blame.
class PitfallsController < ApplicationController
  ARCHIVE = Rails.root.join("storage/archive.txt")

  allow_guests
  skip_forgery_protection
  helper_method :on?

  def n_plus_one
    topics = on?(:n_plus_one) ? latest_topics : latest_topics.preload(:user)
    render json: topics.map { |topic| topic.user.login } # pitfall: n_plus_one
  end

  def unbatched_writes
    topics = latest_topics.to_a
    if on?(:unbatched_writes)
      topics.each(&:touch) # pitfall: unbatched_writes
    else
      Topic.transaction { topics.each(&:touch) }
    end
    head :no_content
  end

  def unbatched_load
    authors = if on?(:unbatched_load)
      Post.all.map(&:user_id) # pitfall: unbatched_load
    else
      Post.pluck(:user_id)
    end
    render json: authors.tally
  end

  def wide_column
    drafts = User.find_by!(login: "novelist").drafts
    drafts = drafts.select(Draft.column_names - ["body"]) unless on?(:wide_column)
    render json: drafts.map(&:title) # pitfall: wide_column
  end

  def unused_preload
    topics = latest_topics
    topics = topics.preload(:user) if on?(:unused_preload) # pitfall: unused_preload
    render json: topics.map(&:title)
  end

  def repeated_query
    render json: latest_topics.map { |topic| topic.category_id == general.id }
  end

  def dynamic_finder
    logins = (1..40).map { |number| "user#{number}" }
    users = if on?(:dynamic_finder)
      logins.map { |login| User.find_by_login(login) } # pitfall: dynamic_finder
    else
      User.where(login: logins).index_by(&:login).values_at(*logins)
    end
    render json: users.map(&:id)
  end

  # The sample posts have the same time in both columns, and `rails pitfalls:prepare` gives one of them an index.
  def missing_index
    column = on?(:missing_index) ? :created_at : :updated_at
    render json: Post.where(column => Time.utc(2024, 6, 1).all_day).count # pitfall: missing_index
  end

  def partial_loop
    @topics = Topic.latest.limit(200)
  end

  def uncached_partial
  end

  def file_through_ruby
    if on?(:file_through_ruby)
      send_data ARCHIVE.binread, filename: "archive.txt" # pitfall: file_through_ruby
    else
      send_file ARCHIVE
    end
  end

  private

  def on?(pitfall) = ENV["FORUM_PITFALLS"].to_s.scan(/\w+/).intersect?(["all", pitfall.to_s])

  def latest_topics = Topic.latest.limit(50)

  def general
    return Category.find_by!(name: "General") if on?(:repeated_query) # pitfall: repeated_query

    @general ||= Category.find_by!(name: "General")
  end
end
