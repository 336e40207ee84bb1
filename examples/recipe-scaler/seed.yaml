goal: Scale a recipe from the command line.
constraints:
  - Plain Node.js, with no dependencies
acceptance_criteria:
  - id: scale
    description: scale.js exports scale(item, factor), which multiplies the item's amount and rounds it to two decimals
    verify_command: node --test test/scale.test.js
    verify_files:
      test/scale.test.js: |
        const assert = require('node:assert');
        const { test } = require('node:test');
        const { scale } = require('../scale');

        test('doubles an amount', () => assert.equal(scale({ amount: 150 }, 2).amount, 300));
        test('rounds to two decimals', () => assert.equal(scale({ amount: 0.1 }, 3).amount, 0.3));

  - id: fractions
    description: parseLine reads a fraction, such as the 1/2 in "1/2 tsp salt"
    verify_command: node -p "'amount=' + require('./parse').parseLine('3/4 cup milk').amount"
    output_assertion: amount=0.75

  - id: cli
    description: node cli.js FACTOR prints the recipe on its standard input, scaled, a line for each item
    depends_on: [scale, fractions]
    verify_command: printf '1/2 tsp salt\n200 g flour\n' | node cli.js 3 | paste -sd,
    output_assertion: 1.5 tsp salt,600 g flour

  - id: old-tests
    description: The existing tests still pass
    invariant: true
    verify_command: npm test
