name: memvet
description: Fail when the code contradicts a coding assistant's memories.

inputs:
  base:
    description: >-
      Fail only on what is new since the merge base with this ref. The default is the target of a
      pull request or merge queue. On other events, and with "none", every finding counts.
    default: ""
  severity:
    description: Only memories of this severity and above can fail (low, medium, high, critical).
    default: ""
  fail-on:
    description: What fails (contradiction, suspect, overdue). Each includes the one before.
    default: ""
  working-directory:
    description: Where the repository is checked out.
    default: "."

runs:
  using: composite
  steps:
    - name: Fetch the history
      id: history
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base || github.event.merge_group.base_sha }}
      run: |
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --unshallow origin
        fi
        if git config remote.origin.partialclonefilter > /dev/null; then
          git fetch --quiet --no-tags --refetch --no-filter --no-auto-gc origin
        fi
        # The branch, not the event's base commit, which can lag behind what was merged.
        if [ -z "$BASE" ] && [ -n "${GITHUB_BASE_REF:-}" ]; then
          BASE="origin/$GITHUB_BASE_REF"
        fi
        if [[ "$BASE" == origin/* ]] && ! git rev-parse --quiet --verify "$BASE" > /dev/null; then
          git fetch --quiet --no-tags origin "${BASE#origin/}:refs/remotes/$BASE"
        fi
        if [ "$BASE" = none ]; then
          BASE=
        fi
        {
          echo "base=$BASE"
          echo "cache=$(git rev-parse --path-format=absolute --git-common-dir)/memvet/cache"
        } >> "$GITHUB_OUTPUT"

    - uses: astral-sh/setup-uv@v6
      with:
        enable-cache: false

    - name: Install memvet
      shell: bash
      env:
        UV_PROJECT_ENVIRONMENT: ${{ runner.temp }}/memvet
      run: uv sync --quiet --frozen --no-dev --no-editable --project "$GITHUB_ACTION_PATH"

    - uses: actions/cache/restore@v4
      id: cache
      with:
        path: ${{ steps.history.outputs.cache }}
        key: memvet-${{ runner.os }}-${{ github.sha }}
        restore-keys: memvet-${{ runner.os }}-

    - name: Check the memories
      id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ steps.history.outputs.base }}
        SEVERITY: ${{ inputs.severity }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        "$RUNNER_TEMP/memvet/bin/memvet" check --format github \
          ${BASE:+"--base=$BASE"} \
          ${SEVERITY:+"--severity=$SEVERITY"} \
          ${FAIL_ON:+"--fail-on=$FAIL_ON"}

    # Also after a failed check: that is the run which will be repeated.
    - uses: actions/cache/save@v4
      if: ${{ !cancelled() && steps.check.outcome != 'skipped' && steps.cache.outputs.cache-hit != 'true' }}
      with:
        path: ${{ steps.history.outputs.cache }}
        key: ${{ steps.cache.outputs.cache-primary-key }}
