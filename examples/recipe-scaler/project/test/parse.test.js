const assert = require('node:assert');
const { test } = require('node:test');
const { parseLine } = require('../parse');

test('reads the amount, the unit and the name', () => {
  assert.deepEqual(parseLine('200 g plain flour'), { amount: 200, unit: 'g', name: 'plain flour' });
});
