module ApplicationHelper
  def date_tag(time)
    tag.time(time.strftime("%-d %b %Y"), datetime: time.to_date.iso8601)
  end

  def page_path(number)
    "#{request.path}?#{request.query_parameters.merge("page" => number).to_query}"
  end

  def own?(post) = post.user_id == Current.user&.id
end
