require_relative "seeds/sample_forum"

SampleForum.new(Random.new(1)).create if User.none?
