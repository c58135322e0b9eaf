# Redmine 5.0 as Debian installs it (apt-get install redmine redmine-sqlite):
#
#   paceline compare /usr/share/redmine --config examples/redmine/paceline.yml --vary jit=off,yjit

setup: bin/rails runner "$PACELINE_CONFIG_DIR/setup.rb"

scenario:
  data:
    account: accounts.csv
    issue: 1..300
    page: [1, 1, 2, 3]

  sign_in:
    - get: /login
    - submit: "#login-form form"
      with: { username: "{{account.login}}", password: "{{account.password}}" }
      expect: { text: My account }

  actions:
    read an issue:
      weight: 4
      steps:
        - get: /issues/{{issue}}

    list issues:
      weight: 2
      steps:
        - get: /projects/lab/issues?page={{page}}

    see the project:
      weight: 2
      steps:
        - get: /projects/lab

    list projects:
      weight: 2
      steps:
        - get: /projects

    see an account:
      weight: 2
      steps:
        - get: /users/current

    see my page:
      steps:
        - get: /my/page

    comment:
      steps:
        - get: /issues/{{issue}}/edit
        - submit: "#issue-form"
          with: { "issue[notes]": "{{words 20}}" }
          expect: { text: "{{words 20}}" }

    create through the API:
      steps:
        - post: /issues.json
          json: { issue: { project_id: 1, subject: "{{words 6}}" } }
          headers: { X-Redmine-API-Key: "{{account.key}}" }
          expect: { status: 201 }
          capture: { id: { json: issue.id } }
        - get: /issues/{{id}}
          expect: { text: "{{words 6}}" }
