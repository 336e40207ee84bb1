import fc from 'fast-check';
import { drawingOf, NODE } from './graph-layout';

it('puts each criterion after those that it needs, and none on top of another', () => {
  const name = (i) => ['__proto__', 'constructor'][i] ?? `ac-${i}`;
  fc.assert(
    fc.property(
      fc.array(fc.array(fc.nat(), { minLength: 1, maxLength: 3 }), { minLength: 2, maxLength: 12 }),
      (picks) => {
        const criteria = picks.map((needs, i) => [
          name(i),
          i ? [...new Set(needs.map((n) => name(n % i)))] : [],
        ]);
        const { places, edges } = drawingOf(criteria);
        expect(edges).toHaveLength(criteria.flatMap(([, needs]) => needs).length);
        for (const { from, to } of edges)
          expect(places.get(to).x).toBeGreaterThan(places.get(from).x + NODE.width);
        const boxes = [...places.values()];
        const overlaps = boxes.flatMap((p) =>
          boxes.filter(
            (q) => p !== q && Math.abs(p.x - q.x) < NODE.width && Math.abs(p.y - q.y) < NODE.height,
          ),
        );
        expect(overlaps).toEqual([]);
      },
    ),
    { seed: 1, numRuns: 30 },
  );
});

it('only lists a thousand', () => {
  const chain = Array.from({ length: 1000 }, (_, i) => [`${i}`, i ? [`${i - 1}`] : []]);
  expect(drawingOf(chain).places.size).toBe(0);
});
