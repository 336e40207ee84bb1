import { Readable } from 'node:stream';
import fc from 'fast-check';
import { wholeEvents } from './relay';

it('regroups any chunks into whole events, and loses nothing', async () => {
  const data = fc.array(fc.string({ unit: 'grapheme' }), { minLength: 1 });
  const newline = fc.constantFrom('\n', '\r\n', '\r');
  await fc.assert(
    fc.asyncProperty(data, newline, fc.integer({ min: 1, max: 9 }), async (texts, end, size) => {
      const events = texts.map((text) => `data: ${JSON.stringify(text)}${end}${end}`);
      const bytes = Buffer.from(events.join(''));
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
        bytes.subarray(index * size, (index + 1) * size),
      );
      const pieces: string[] = [];
      for await (const piece of wholeEvents(Readable.from(chunks))) pieces.push(piece);
      expect(pieces).toEqual(events);
    }),
    { seed: 1 },
  );
});
