# Copy this to .github/workflows/, and set the repository variable PROOFLOOP_SOURCE to the git URL
# or tarball that you install Proofloop from.
name: Proofloop

# Never pull_request_target: the change's own code runs in the checks.
on: pull_request

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          # The change is judged from the merge base.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Let the sandbox make a user namespace
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install Proofloop
        # Away from the checkout, whose .npmrc the change may have written.
        working-directory: ${{ runner.temp }}
        env:
          SOURCE: ${{ vars.PROOFLOOP_SOURCE }}
        run: npm install --global "./$(npm pack --silent "$SOURCE")"
      - name: Verify the change
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
          HEAD: ${{ github.event.pull_request.head.sha }}
        run: >-
          proofloop verify seed.yaml --base "$BASE" --head "$HEAD"
          --require verified --markdown "$GITHUB_STEP_SUMMARY"
