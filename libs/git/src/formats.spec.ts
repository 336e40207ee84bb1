import fc from 'fast-check';
import { decodePath, encodePath } from './paths';
import { formatTree, parseTree } from './tree-format';

it('keeps the bytes of any name', () => {
  const property = fc.property(fc.uint8Array(), fc.string({ unit: 'grapheme' }), (raw, text) => {
    const name = Buffer.concat([raw, Buffer.from(text), raw]);
    expect(encodePath(decodePath(name)).equals(name)).toBe(true);
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

it.each([['..'], ['.git'], ['a/b'], ['a', 'a']])('refuses a tree that holds %s', (...names) => {
  const body = formatTree(names.map((path) => ({ path, mode: '100644', oid: 'a'.repeat(40) })));
  expect(() => parseTree(body, 'sha1')).toThrow('unsafe or repeated');
});

it('refuses a tree that is cut short', () => {
  const body = formatTree([{ path: 'a', mode: '100664', oid: 'a'.repeat(40) }]);
  expect(parseTree(body, 'sha1').get('a')?.mode).toBe('100644');
  for (let end = 1; end < body.length; end++) {
    expect(() => parseTree(body.subarray(0, end), 'sha1')).toThrow('malformed');
  }
});
