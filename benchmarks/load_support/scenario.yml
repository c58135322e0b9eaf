# scenario.js does the same in k6.
scenario:
  data:
    topic: 1..300
    account: ../../examples/forum/accounts.csv
  sign_in:
    - get: /session/new
    - submit: "#sign-in"
      with: { login: "{{account.login}}", password: "{{account.password}}" }
      expect: { text: Sign out }
  actions:
    reply:
      steps:
        - get: /topics/{{topic}}
        - submit: "#post-form"
          with: { "post[body]": A reply of a few plain words }
          expect: { status: 200 }
