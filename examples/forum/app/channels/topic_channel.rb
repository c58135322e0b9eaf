# Sends each reply to the readers of its topic. With FORUM_LIVE=each, it is slow on purpose.
class TopicChannel < ActionCable::Channel::Base
  def self.render_for_each? = ENV["FORUM_LIVE"] == "each"

  def self.announce(post) = broadcast_to(post.topic, render_for_each? ? post.id : html(post))

  # Without a session, so that the author's links are not in it.
  def self.html(post)
    Current.set(session: nil) { ApplicationController.render(partial: "posts/post", locals: {post:}) }
  end

  def subscribed
    topic = Topic.find_by(id: params[:id])
    return reject unless topic
    return stream_for(topic) unless TopicChannel.render_for_each?

    stream_for(topic, coder: ActiveSupport::JSON) { |id| transmit TopicChannel.html(Post.find(id)) }
  end
end
