// CI has 20 minutes on two cores. These files are left out of plain `npm test`, as each takes long
// for what quicker tests do not already cover. `npm test -- --all` runs them too.
const SLOW = [
  'test/e2e/agents-own-login.e2e',
  'test/e2e/bench.e2e',
  'test/e2e/bench-load.e2e',
  'test/e2e/bench-routing.e2e',
  'test/e2e/cluster.e2e',
  'test/e2e/console.e2e',
  'test/e2e/drain.e2e',
  'test/e2e/evolution.e2e',
  'test/e2e/interview-own-login.e2e',
  'test/e2e/package.e2e',
  'test/e2e/repositories.e2e',
  'test/e2e/stack.e2e',
  'libs/agents/src/adapters.int',
  'libs/workspace/src/setup/managers.int',
];

module.exports = { SLOW };
