name: forge-hooks
description: Run the tests and the commit floor on what a pull request or a push adds.
branding:
  icon: check-circle
  color: orange

inputs:
  base:
    description: The ref to judge against. By default, the target of the pull request or the commit before the push.
    default: ""
  tests:
    description: "`run` the tests, add the `deep` lenses to them, or `skip` them and run only the static gates."
    default: run
  enforce:
    description: With `true`, weakened tests and missing evidence are errors, as they are for an agent.
    default: "true"
  working-directory:
    description: Where the repository is checked out.
    default: .

runs:
  using: composite
  steps:
    # An interpreter and an environment of our own leave the project's as they are.
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - id: install
      name: Install forge-hooks
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # In a container, or on a runner of your own, this Python may not find its libpython.
        if ! "$PYTHON" -I -c '' 2> /dev/null; then
          export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}${PYTHON%/bin/*}/lib
          echo "libraries=$LD_LIBRARY_PATH" >> "$GITHUB_OUTPUT"
        fi
        "$PYTHON" -I -m venv "$RUNNER_TEMP/forge-hooks"
        "$RUNNER_TEMP/forge-hooks/bin/pip" install --quiet "$GITHUB_ACTION_PATH"

    - name: Run the gates
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        TESTS: ${{ inputs.tests }}
        FORGE_ENFORCE: ${{ inputs.enforce }}
        BEFORE: ${{ github.event.merge_group.base_sha || github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        LIBRARIES: ${{ steps.install.outputs.libraries }}
      run: |
        if [ -n "$LIBRARIES" ]; then export LD_LIBRARY_PATH=$LIBRARIES; fi
        forge=$RUNNER_TEMP/forge-hooks/bin/forge-hooks
        case $TESTS in
          run | skip) depth=--force ;;
          deep) depth=--deep ;;
          *) echo "::error::tests must be run, deep or skip"; exit 2 ;;
        esac

        # A new branch, a forced push or a scheduled run has no commit before it.
        # A shallow clone only lacks that commit, and must not pass for one of those.
        shallow=$(git rev-parse --is-shallow-repository)
        if [ -n "$BASE" ]; then base=$BASE
        elif [ -n "$GITHUB_BASE_REF" ]; then base=origin/$GITHUB_BASE_REF
        elif git cat-file -e "$BEFORE^{commit}" 2> /dev/null; then base=$BEFORE
        elif [ "$shallow" = true ] && [ -n "${BEFORE//0/}" ]; then base=$BEFORE
        elif [ "$GITHUB_REF_NAME" != "$DEFAULT_BRANCH" ]; then base=origin/$DEFAULT_BRANCH
        else base=
        fi

        # The second command reads the summary, so as not to repeat the first's annotations.
        export GITHUB_STEP_SUMMARY=${GITHUB_STEP_SUMMARY:-$(mktemp "$RUNNER_TEMP/summary.XXXXXX")}

        # Status 4 says that there is no suite, which leaves the floor to judge.
        tested=0
        if [ "$TESTS" != skip ]; then
          "$forge" verify "$depth" ${base:+"--base=$base"} --format github || tested=$?
        fi
        change=${base:+--base=$base}
        "$forge" precommit "${change:---all-files}" --format github
        [ "$tested" = 4 ] || exit "$tested"
