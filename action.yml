name: Ruleward
description: Block a change that would ship a business rule untested, contradicted or broken.
branding:
  icon: shield
  color: green

inputs:
  token:
    description: Fetches missing commits, and posts the status, comment and check run. If empty, nothing is posted.
    default: ${{ github.token }}
  fail-on:
    description: The mildest verdict that fails the job, `blocked` or `needs-revision`.
    default: blocked
  working-directory:
    description: The checkout, or a folder in it that has its own ruleward.yaml.
    default: .
  junit:
    description: JUnit XML results, as globs from the working directory, one a line.
    default: ""
  comment:
    description: Keep one comment on the pull request. `true`, `false`, or `quiet` to start one only when there is news.
    default: "true"
  status:
    description: Post a commit status.
    default: "true"
  check-run:
    description: Post the annotations through a check run, if the job has `checks` set to `write`.
    default: "true"
  cache:
    description: Start from the default branch's catalog cache, if the job has `actions` set to `read`.
    default: "true"
  sarif:
    description: A file to write the findings to as SARIF 2.1.0, from the workspace.
    default: ""
  python-version:
    description: The Python that runs Ruleward, 3.11 or later. Later steps do not see it.
    default: "3.13"

outputs:
  verdict:
    description: APPROVED, NEEDS_REVISION or BLOCKED; ERROR if it could not check; SKIPPED for a deleted branch.
    value: ${{ steps.gate.outputs.verdict || 'ERROR' }}
  critical-gaps:
    description: Uncovered P0 rules plus contradicted rules.
    value: ${{ steps.gate.outputs.critical-gaps }}
  report-path:
    description: The JSON report, as `ruleward check --format json` prints it.
    value: ${{ steps.gate.outputs.report-path }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - id: install
      name: Install Ruleward
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # Nothing in the checkout may be imported: -I here, and no path into it for pip's own subprocesses.
        cd "$RUNNER_TEMP"
        unset PYTHONPATH PYTHONHOME PYTHONUSERBASE
        # setup-python's builds for Linux may not find libpython without this.
        export LD_LIBRARY_PATH="${PYTHON%/*/*}/lib"
        venv="$RUNNER_TEMP/ruleward-venv-$(echo "$GITHUB_ACTION_PATH $PYTHON" | cksum | cut -d ' ' -f 1)"
        if [ ! -e "$venv/installed" ]; then
          "$PYTHON" -I -m venv --clear --without-pip "$venv"
          "$PYTHON" -I -m pip --python "$venv" install --quiet --disable-pip-version-check \
            --no-compile --only-binary :all: "$GITHUB_ACTION_PATH"
          touch "$venv/installed"
        fi
        if [ "$RUNNER_OS" = Windows ]; then python="$venv/Scripts/python.exe"; else python="$venv/bin/python"; fi
        echo "python=$python" >> "$GITHUB_OUTPUT"
        echo "libraries=$LD_LIBRARY_PATH" >> "$GITHUB_OUTPUT"

    - id: gate
      name: Check the business rules
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        GITHUB_TOKEN: ${{ inputs.token }}
        FAIL_ON: ${{ inputs.fail-on }}
        WORKING_DIRECTORY: ${{ inputs.working-directory }}
        JUNIT: ${{ inputs.junit }}
        COMMENT: ${{ inputs.comment }}
        STATUS: ${{ inputs.status }}
        CHECK_RUN: ${{ inputs.check-run }}
        CACHE: ${{ inputs.cache }}
        SARIF: ${{ inputs.sarif }}
      run: |
        "$PYTHON" -I -X utf8 -m ruleward github --fail-on="$FAIL_ON" --working-directory="$WORKING_DIRECTORY" \
          --junit="$JUNIT" --comment="$COMMENT" --status="$STATUS" --check-run="$CHECK_RUN" \
          --cache="$CACHE" --sarif="$SARIF"

    # Only a push to the default branch names a cache to save. docs/github.md says why it is an artifact.
    - name: Save the catalog cache
      if: ${{ !cancelled() && steps.gate.outputs.cache-name != '' }}
      continue-on-error: true
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: ${{ steps.gate.outputs.cache-name }}
        path: ${{ steps.gate.outputs.cache-path }}
        if-no-files-found: ignore
        overwrite: true
        retention-days: 7
