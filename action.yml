name: Paceline
description: Fails a pull request that is shown to be slower than its merge base, both measured in lockstep on this runner.

inputs:
  app:
    description: The app's folder
    default: .
  fail-if-slower:
    description: The slowdown that fails the job (default 3%, or the budget in paceline.yml)
    default: ""
  strict:
    description: Whether an undecided gate fails too
    default: "false"
  comment:
    description: Whether to keep one comment on the pull request up to date
    default: "true"
  label:
    description: Tells this comment from others of the same job, as in a matrix
    default: ""
  token:
    description: The token that writes the comment
    default: ${{ github.token }}
  webhook:
    description: A webhook in Slack's format, called unless the gate passes. Give it from a secret
    default: ""
  arguments:
    description: More flags for `paceline ci`, quoted as in a shell
    default: ""

outputs:
  reports:
    description: The folder with summary.md, junit.xml and report.html
    value: ${{ steps.gate.outputs.reports }}

runs:
  using: composite
  steps:
    # Inputs pass through variables, so that none is read as a command.
    - name: Compare with the merge base
      id: gate
      shell: bash
      env:
        PACELINE_APP: ${{ inputs.app }}
        PACELINE_LIMIT: ${{ inputs.fail-if-slower }}
        PACELINE_STRICT: ${{ inputs.strict }}
        PACELINE_COMMENT: ${{ inputs.comment }}
        PACELINE_LABEL: ${{ inputs.label }}
        PACELINE_ARGUMENTS: ${{ inputs.arguments }}
        PACELINE_WEBHOOK_URL: ${{ inputs.webhook }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        reports=$(mktemp -d "$RUNNER_TEMP/paceline-reports-XXXXXX")
        echo "reports=$reports" >>"$GITHUB_OUTPUT"
        flags=(--reports "$reports")
        if [[ -n $PACELINE_LIMIT ]]; then flags+=(--fail-if-slower "$PACELINE_LIMIT"); fi
        if [[ -n $PACELINE_LABEL ]]; then flags+=(--label "$PACELINE_LABEL"); fi
        if [[ $PACELINE_STRICT == true ]]; then flags+=(--strict); fi
        if [[ $PACELINE_COMMENT == true ]]; then flags+=(--comment); fi
        ruby -rshellwords -e 'exec(*ARGV, *ENV["PACELINE_ARGUMENTS"].shellsplit)' \
          "$GITHUB_ACTION_PATH/bin/standalone" ci "$PACELINE_APP" "${flags[@]}"
