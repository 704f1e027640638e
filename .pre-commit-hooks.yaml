# Each gate asks git for the change itself. It takes file names only to tell `run --all-files`
# from a commit and to honour `exclude:`. `always_run` covers a commit that only deletes, and
# `verbose` shows the warnings of a gate that passes.
- id: forge-precommit
  name: forge precommit
  description: The commit floor. Every static gate, and test evidence, in one process.
  entry: forge-hooks precommit --filtered
  language: python
  args: [--]
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  always_run: true
  require_serial: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: forge-symbols
  name: forge symbols
  description: Names, modules and packages that do not exist.
  entry: forge-hooks symbols --filtered
  language: python
  args: [--]
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  always_run: true
  require_serial: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: forge-secrets
  name: forge secrets
  description: Credentials in what a change adds.
  entry: forge-hooks secrets --filtered
  language: python
  args: [--]
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  always_run: true
  require_serial: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: forge-commit-msg
  name: forge commit message
  description: Credentials in a commit's message.
  entry: forge-hooks secrets --message
  language: python
  stages: [commit-msg]
  always_run: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: forge-completion
  name: forge completion
  description: Code without test evidence, and weakened tests.
  entry: forge-hooks completion --filtered
  language: python
  args: [--]
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  always_run: true
  require_serial: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: forge-scan
  name: forge scan
  description: Skills, plugins, MCP configs and instruction files that a change touches.
  entry: forge-hooks scan --filtered
  language: python
  args: [--]
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  always_run: true
  require_serial: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: forge-spec
  name: forge spec
  description: Drift from the locked OpenSpec contract.
  entry: forge-hooks spec check --filtered
  language: python
  args: [--]
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  always_run: true
  require_serial: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: forge-uicheck
  name: forge uicheck
  description: Contrast, focus, labels and design drift in what a change adds.
  entry: forge-hooks uicheck design --filtered
  language: python
  args: [--]
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  always_run: true
  require_serial: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: forge-verify
  name: forge verify
  description: Run the tests and record the evidence.
  entry: forge-hooks verify
  language: python
  stages: [pre-push, manual]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
