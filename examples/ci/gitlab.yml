# Add to .gitlab-ci.yml, with an image that runs your app and has Paceline installed.
# For the comment, set the masked variable GITLAB_TOKEN to an access token with the `api` scope.
performance:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  interruptible: true
  script:
    - bundle install
    - paceline ci --comment --reports paceline-reports
  artifacts:
    when: always
    paths: [paceline-reports]
    reports:
      junit: paceline-reports/junit.xml

# The store lives in the cache. Each job measures the commits that it lacks.
performance history:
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
    - bundle install
    - paceline history record HEAD~20..HEAD --budget 30m --out paceline-history
  artifacts:
    when: always
    paths: [paceline-history/report.html]
