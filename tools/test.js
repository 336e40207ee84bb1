// `npm test`: works in a fresh clone, and hands its arguments to jest.
require('./bootstrap').bootstrap();
const { SLOW } = require('../test/support/tiers');

const args = process.argv.slice(2);
if (args.length === 0) {
  process.stderr.write(`Leaving out ${SLOW.length} slow files. For all: npm test -- --all\n`);
  args.push('--testPathIgnorePatterns', '/node_modules/', ...SLOW);
}

void require('jest').run(args.filter((arg) => arg !== '--all'));
