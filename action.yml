name: driftgate
description: Judge what a pull request does to a prompt or agent, by the base branch's policy.
branding: { icon: shield, color: purple }

inputs:
  config:
    description: The suite file. By default, the one in the working directory.
  target:
    description: The label of the target to judge.
  baseline:
    description: An exported baseline file to compare with. By default, the base commit is run as the baseline.
  setup:
    description: A shell command that installs the base commit's dependencies.
  args:
    description: More flags for `driftgate check`. Quotes keep spaces; nothing is expanded.
  approval-label:
    description: The label by which a maintainer lets one commit be judged by its own policy and baseline.
    default: driftgate-approved
  self-approval:
    description: Whether the author of a pull request may approve it, if they have write access.
    default: "false"
  comment:
    description: Whether to keep the verdict in a comment on the pull request.
    default: "true"
  upload-outputs:
    description: Whether the artifact holds inputs, outputs and arguments. By default, only in a private repository.
  name:
    description: Names the comment and the artifact. Give each gate of a repository its own.
    default: driftgate
  working-directory:
    description: Where to run, inside the checkout.
    default: .
  github-token:
    description: Fetches the base commit, checks the approver and writes the comment.
    default: ${{ github.token }}

outputs:
  verdict:
    description: pass, block or inconclusive.
    value: ${{ steps.check.outputs.verdict }}
  reports:
    description: The folder with review.html, review.md, junit.xml, results.sarif and decision.json.
    value: ${{ steps.check.outputs.reports }}

# Each step names its own deno.json, so that Deno reads no configuration from the pull request.
runs:
  using: composite
  steps:
    - uses: denoland/setup-deno@v2
      with:
        deno-version: 2.9.6

    - id: prepare
      name: Find the base commit and the approval
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_APPROVAL_LABEL: ${{ inputs.approval-label }}
        INPUT_SELF_APPROVAL: ${{ inputs.self-approval }}
        INPUT_UPLOAD_OUTPUTS: ${{ inputs.upload-outputs }}
      run: deno run -A --quiet --config "$GITHUB_ACTION_PATH/deno.json" "$GITHUB_ACTION_PATH/action/prepare.ts"

    # This step runs the pull request's code, so it is not given the token.
    - id: check
      name: Check the change
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_BASE: ${{ steps.prepare.outputs.base }}
        INPUT_APPROVED: ${{ steps.prepare.outputs.approved }}
        INPUT_UPLOAD_OUTPUTS: ${{ steps.prepare.outputs.upload_outputs }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_TARGET: ${{ inputs.target }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SETUP: ${{ inputs.setup }}
        INPUT_ARGS: ${{ inputs.args }}
      run: deno run -A --quiet --config "$GITHUB_ACTION_PATH/deno.json" "$GITHUB_ACTION_PATH/action/check.ts"

    - id: upload
      name: Upload the review
      if: ${{ !cancelled() && steps.check.outputs.reports }}
      continue-on-error: true
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.check.outputs.artifact }}
        overwrite: true

    - id: comment
      name: Comment on the pull request
      if: ${{ !cancelled() }}
      shell: bash
      env:
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_NOTE: ${{ steps.prepare.outputs.note }}
        INPUT_REPORTS: ${{ steps.check.outputs.reports }}
        INPUT_UPLOAD_OUTCOME: ${{ steps.upload.outcome }}
        INPUT_ARTIFACT_URL: ${{ steps.upload.outputs.artifact-url }}
      run: deno run -A --quiet --config "$GITHUB_ACTION_PATH/deno.json" "$GITHUB_ACTION_PATH/action/comment.ts"
