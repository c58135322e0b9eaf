# One user replies while 500 tabs have the topic open. Live replies exist only while FORUM_LIVE is set.
setup: bin/rails db:seed

set:
  env.FORUM_LIVE: once

scenario:
  sign_in: { as: User.first }

  actions:
    reply:
      - get: /topics/1
      - subscribe: TopicChannel
        with: { id: 1 }
        subscribers: 500
      - submit: "#post-form"
        with: { "post[body]": "{{words 20}}" }
        receive: "{{words 20}}"
