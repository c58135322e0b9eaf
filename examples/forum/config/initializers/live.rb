# Live replies exist only while FORUM_LIVE is set.
if ENV["FORUM_LIVE"]
  Rails.application.config.action_cable.cable = {"adapter" => "async"}
  Rails.application.config.to_prepare { Post.after_create_commit { TopicChannel.announce(self) } }
else
  Rails.autoloaders.main.ignore(Rails.root.join("app/channels"))
end
