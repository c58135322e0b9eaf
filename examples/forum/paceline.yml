setup: bin/rails db:seed

scenario:
  data:
    account: accounts.csv
    topic: 1..300
    attachment: 1..60
    page: [1, 1, 1, 2, 3]
    term: [chain, gravel, harbour, saddle, summit, winter]

  sign_in:
    - get: /session/new
    - submit: "#sign-in"
      with: { login: "{{account.login}}", password: "{{account.password}}" }
      expect: { text: Sign out }

  actions:
    read a topic:
      weight: 40
      steps:
        - get: /topics/{{topic}}
          expect: { text: Your post }

    read the latest list:
      weight: 20
      steps:
        - get: /?page={{page}}
          expect: { text: Latest topics }

    search:
      weight: 8
      steps:
        - get: /search?q={{term}}
          expect: { text: Found }

    download an attachment:
      weight: 4
      steps:
        - get: /attachments/{{attachment}}
          expect: { status: 200 }

    read the API:
      weight: 10
      steps:
        - get: /api/topics
          expect: { status: 200 }
        - get: /api/topics/{{topic}}
          expect: { status: 200 }

    reply:
      weight: 7
      steps:
        - get: /topics/{{topic}}
        - submit: "#post-form"
          with: { "post[body]": "**{{words 3}}**\n\n{{words 30}}" }
          expect: { text: "{{words 30}}" }

    reply through the API:
      weight: 2
      steps:
        - post: /api/topics/{{topic}}/posts
          headers: { X-Api-Token: "{{account.token}}" }
          json: { post: { body: "{{words 20}}" } }
          expect: { status: 201 }
          capture: { id: { json: post.id } }
        - get: /api/posts/{{id}}
          expect: { text: "{{words 20}}" }

    start a topic:
      weight: 2
      steps:
        - get: /topics/new
        - submit: "#topic-form"
          with: { "topic[title]": "{{words 6}}", "topic[body]": "{{words 50}}" }
          expect: { status: 200, text: "{{words 50}}" }

    save a draft:
      weight: 4
      steps:
        - get: /drafts/new
        - submit: "#draft-form"
          with: { "draft[title]": "{{words 5}}", "draft[body]": "{{words 40}}" }
          expect: { text: Draft saved }
        - get: /drafts
          expect: { text: "{{words 5}}" }

    edit a post:
      weight: 3
      steps:
        # The last page has the oldest posts, so no fresh reply changes before its check has run.
        - get: /users/{{account.login}}?page=9999
          capture: { id: { css: article.summary, attr: data-post-id } }
        - get: /posts/{{id}}/edit
        - submit: "#post-form"
          with: { "post[body]": "{{words 25}}" }
          expect: { text: Post updated }
        # The history still holds the text if another user of this account has edited the post since.
        - get: /posts/{{id}}/revisions
          expect: { text: "{{words 25}}" }
