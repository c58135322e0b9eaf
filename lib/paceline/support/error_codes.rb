# frozen_string_literal: true

module Paceline
  # The codes of errors. Scripts rely on them, so never rename one. docs/errors.md describes them.
  module ErrorCodes
    # By code, the remedy for an error that has none of its own.
    REMEDIES = {
      gate_failed: "Find what the change made worse, or raise the limit.",
      goal_unmet: "Raise --memory or --slo, or lower the load.",

      unknown_command: "See `paceline help`.",
      unknown_flag: "See `paceline help COMMAND`.",
      bad_usage: "Change the command line as the message says. See `paceline help COMMAND`.",
      bad_value: "Give a value of the kind that the message names.",
      bad_yaml: "Mend the YAML at this line.",
      bad_config: "Mend the config file at this line. `paceline schema` lists its keys.",
      bad_file: "Mend the file, or name another.",
      bad_run: "Name another run. `paceline runs` lists them.",
      bad_input: "Change the flag or the file that the message names.",
      not_found: "Check the name.",
      not_an_app: "Name the folder that holds config.ru.",
      not_confirmed: "If the server is yours to test, pass --yes.",
      already_exists: "Name a new place.",
      too_large: "Give less at once.",
      budget_too_small: "Raise --budget.",
      run_locked: "Wait until the other Paceline has ended.",
      cannot_resume: "Start a new run.",
      version_mismatch: "Use the same version of Paceline in both places.",
      no_repository: "Run this in a git repository.",
      no_merge_base: "Name the branch to compare with: --base BRANCH.",
      wrong_checkout: "Check out the change that the job is about.",
      not_pushed: "Commit and push the code, or give --source.",
      host_not_allowed: "Name local data with `database:`, or add the host to `allow_hosts:`.",
      cluster_refused: "Check NOMAD_TOKEN.",

      cannot_write: "Name a place that you can write to.",
      missing_program: "Install the program, or add its folder to the PATH.",
      unsupported: "Leave out what is not supported here, or use a system that supports it.",

      gems_missing: "Run `bundle install` in the app.",
      setup_failed: "Mend the step that failed. The message has its output.",
      boot_failed: "Mend the error that the message quotes, then try `paceline check`.",
      sign_in_failed: "Mend `sign_in:` in paceline.yml, then try `paceline check`.",
      requests_failed: "Mend the page or the scenario. `paceline check` shows each request.",
      code_failed: "Mend the snippet, the job or the test that the message names.",
      crashed: "Mend the crash that the message quotes.",
      command_failed: "Run the command by itself, and mend it.",
      worker_failed: "Make the worker follow the protocol in docs/commands.md.",
      output_differs: "Make the commands print the same, or leave out --same-output.",
      knob_failed: "Remove what overrides the knob in the app, or leave the knob out.",
      access_blocked: "Name the data with `database:`, or the host with `allow_hosts:`.",
      no_confinement: "Use a system that can confine the app, or give --unconfined.",
      database_failed: "Check that the database runs and lets this user in.",
      unreachable: "Check the address, and that the server runs.",
      git_failed: "Check that git can read the repository and the commit.",
      profiler_failed: "Mend what the message names, or choose another profiler.",
      probe_failed: "Run it again. If it fails again, please report it.",
      cluster_failed: "Check the cluster with `nomad node status`, then run `paceline resume`.",
      unmeasurable: "Choose commits that boot and pass the scenario.",
      no_verdict: "Mend what the message names, and run it again.",
      dropped: "Leave this variant out, or raise the limit that stopped it.",
      disk_full: "Make room on the disk.",
      system_error: "Check the path, the permissions or the limit that the message names.",
      internal_error: "Please report it.",
      failed: "Mend what the message names, and run it again.",

      interrupted: "Run it again. `paceline resume` goes on with a comparison."
    }.freeze #: Hash[Symbol, String]
  end
end
