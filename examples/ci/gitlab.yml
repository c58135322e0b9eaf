# Add to .gitlab-ci.yml. Set the variable PACELINE_URL to the URL that you cloned Paceline from.
# For the comment, set the masked variable GITLAB_TOKEN to an access token with the `api` scope.
.paceline:
  # Copy `image:`, `services:` and `variables:` from the job that runs your tests. For a database
  # service, add its name to paceline.yml, as in `allow_hosts: [postgres]`.
  before_script:
    - bundle install
    - bin/rails db:prepare # fills the database from db/seeds.rb
    - paceline=$(mktemp -d)
    - git clone --depth 1 "${PACELINE_URL:?Set it to the URL of Paceline}" "$paceline"

performance:
  extends: .paceline
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  interruptible: true
  script:
    - $paceline/bin/standalone ci --comment --reports paceline-reports
  artifacts:
    when: always
    paths: [paceline-reports]
    reports:
      junit: paceline-reports/junit.xml

# The store lives in the cache. Each job measures those of the last 20 commits that it lacks.
performance history:
  extends: .paceline
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  resource_group: paceline-history
  variables:
    GIT_DEPTH: "0"
  cache:
    key: paceline-history
    when: always
    paths: [.paceline/history]
  script:
    - first=$(git rev-list --first-parent --max-count=21 HEAD | tail -n 1)
    - $paceline/bin/standalone history record "$first..HEAD" --budget 30m --out paceline-history
  artifacts:
    when: always
    paths: [paceline-history/report.html]
