# Debian's Redmine with 25 endpoints of equal weight. Only the list of issues renders issues/index.html.erb.
setup: bin/rails runner "$PACELINE_CONFIG_DIR/../../examples/redmine/setup.rb"

scenario:
  data:
    account: ../../examples/redmine/accounts.csv
    issue: 1..300

  sign_in:
    - get: /login
    - submit: "#login-form form"
      with: { username: "{{account.login}}", password: "{{account.password}}" }
      expect: { text: My account }

  actions:
    home: [{ get: / }]
    projects: [{ get: /projects }]
    project: [{ get: /projects/lab }]
    issues: [{ get: /projects/lab/issues }]
    issue: [{ get: "/issues/{{issue}}" }]
    edit issue: [{ get: "/issues/{{issue}}/edit" }]
    new issue: [{ get: /projects/lab/issues/new }]
    summary: [{ get: /projects/lab/issues/report }]
    summary by tracker: [{ get: /projects/lab/issues/report/tracker }]
    activity: [{ get: "/projects/lab/activity?show_news=1" }]
    roadmap: [{ get: /projects/lab/roadmap }]
    news: [{ get: /projects/lab/news }]
    all news: [{ get: /news }]
    time: [{ get: /projects/lab/time_entries }]
    time report: [{ get: /projects/lab/time_entries/report }]
    wiki: [{ get: /projects/lab/wiki/index }]
    wiki by date: [{ get: /projects/lab/wiki/date_index }]
    new query: [{ get: /projects/lab/queries/new }]
    search: [{ get: "/search?q=cache+index+query+worker&titles_only=1" }]
    complete: [{ get: "/issues/auto_complete?project_id=lab&q=cache" }]
    profile: [{ get: /users/current }]
    my page: [{ get: /my/page }]
    my account: [{ get: /my/account }]
    my password: [{ get: /my/password }]
    my key: [{ get: /my/api_key }]
