# Add to .gitlab-ci.yml.
driftgate:
  image: denoland/deno:2.9.6
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  before_script:
    - apt-get update && apt-get install -y --no-install-recommends ca-certificates git
    # From outside the checkout, so that Deno reads no configuration from the merge request.
    - (cd / && deno install -g -A --root /usr/local -n driftgate jsr:@driftgate/driftgate@0.1.0/cli)
  script:
    # The policy is the target branch's as it is today. The baseline is the commit that this change builds on.
    - git fetch --depth=1 origin "refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - policy=$(git rev-parse FETCH_HEAD)
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - git fetch --depth=1 origin "$base"
    - rm -rf driftgate-reports
    - >-
        driftgate check --target agent --against "$base" --policy-ref "$policy" --store "$(mktemp -d)"
        -o driftgate-reports/review.html -o driftgate-reports/junit.xml
  artifacts:
    when: always
    # The review holds inputs and outputs, so guests of a public project may not download it.
    access: developer
    expose_as: driftgate review
    paths: [driftgate-reports/review.html]
    reports:
      junit: driftgate-reports/junit.xml
