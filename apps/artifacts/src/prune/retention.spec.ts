import fc from 'fast-check';
import { cutoffOf, lineagesOf, unneededPacks } from './retention';

const DAY = 86_400;

test.each([
  [{}, 90],
  [{ ttl_seconds: DAY }, 30],
  [{ ttl_seconds: 200 * DAY }, 200],
  [{ allow_replay_tombstone: true }, 90],
  [{ ttl_seconds: DAY, allow_replay_tombstone: true }, 1],
])('with %j, a body must be %i days old', (more, days) => {
  const request = { apply: false, allow_replay_tombstone: false, ...more };
  const cutoff = cutoffOf(request, { retention_days: 90, replay_retention_days: 30 }, new Date(0));
  expect(cutoff.getTime()).toBe(-days * DAY * 1000);
});

const run = (run_id, outcome, ended_at, next_run: string | null = null) => ({
  ...{ run_id, outcome, ended_at, repository: 'r' },
  lineage: { id: 'a', next_run },
});
const [OLD, NEW] = ['2020-01-01', '2030-01-01'];

test.each([
  ['expired', [run('a', 'rejected', OLD, 'b'), run('b', 'verified', OLD)]],
  ['recent', [run('a', 'rejected', OLD, 'b'), run('b', 'verified', NEW)]],
  ['recent', [run('a', 'verified', 'not a time')]],
  ['live', [run('a', 'rejected', OLD, 'b'), run('b', null, null)]],
  ['live', [run('a', 'rejected', OLD, 'unlisted')]],
  ['resumable', [run('a', 'rejected', OLD, 'b'), run('b', 'blocked', OLD)]],
  ['resumable', [run('a', 'error', OLD)]],
])('a lineage is %s as a whole (%#)', (standing, runs) => {
  expect(lineagesOf(runs, new Date('2025-01-01'))).toMatchObject([{ id: 'a', standing }]);
});

test('wherever the removal of packs stops, wanted trees remain and every chain is whole', () => {
  const node = fc.record({ parent: fc.nat(), wanted: fc.nat(5), order: fc.nat() });
  const property = fc.property(fc.array(node, { maxLength: 30 }), (nodes) => {
    const packs = nodes
      .map((n, i) => ({ ...n, tree: `${i}`, parent: i ? `${n.parent % i}` : undefined }))
      .sort((a, b) => a.order - b.order);
    const wanted = new Set(packs.filter((pack) => pack.wanted === 0).map(({ tree }) => tree));
    const left = new Set(packs);
    const isBuiltOn = (tree) => [...left].some(({ parent }) => parent === tree);
    for (const pack of unneededPacks(packs, wanted)) {
      expect([left.delete(pack), wanted.has(pack.tree), isBuiltOn(pack.tree)]).toEqual([
        true,
        false,
        false,
      ]);
    }
    expect([...left].filter(({ tree }) => !wanted.has(tree) && !isBuiltOn(tree))).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});
