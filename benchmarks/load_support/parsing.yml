# The capture makes Paceline parse every page in full.
scenario:
  actions:
    read:
      steps:
        - get: /
          capture: { title: { css: title } }
