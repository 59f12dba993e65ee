# Both hooks ask git what changed, so they take no file names and run even on a commit that only deletes.
- id: ruleward
  name: ruleward
  description: Stops a change from shipping a business rule untested, contradicted or broken.
  entry: ruleward hook
  language: python
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  always_run: true
  pass_filenames: false
  require_serial: true
  verbose: true # NEEDS_REVISION exits with 0, and its findings must still be seen
  minimum_pre_commit_version: "3.2.0"
- id: ruleward-sync
  name: ruleward sync
  description: Pins the ids of new rules in ruleward.lock.
  entry: ruleward hook --sync
  language: python
  stages: [pre-commit, manual]
  always_run: true
  pass_filenames: false
  require_serial: true
  minimum_pre_commit_version: "3.2.0"
