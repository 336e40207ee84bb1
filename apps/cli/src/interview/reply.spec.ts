import { readReply } from './reply';

it.each([
  [' 2 ', { kind: 'answer', text: 'blue', picked: true }],
  ['２,1', { kind: 'answer', text: 'blue; red', picked: true }],
  ['7', { kind: 'answer', text: '7', picked: false }],
  ['2 at most', { kind: 'answer', text: '2 at most' }],
  ['/var/log', { kind: 'answer', text: '/var/log' }],
  ['/LATER', { kind: 'later' }],
  ['/latr', { kind: 'mistake' }],
  ['  ', { kind: 'blank' }],
])('reads %p', (line, reply) => {
  expect(readReply(line, ['red', 'blue'])).toMatchObject(reply);
});

it('counts characters, not code units, against the limit', () => {
  expect(readReply('😀'.repeat(10_000), []).kind).toBe('answer');
  expect(readReply('a'.repeat(10_001), [])).toMatchObject({
    problem: expect.stringContaining('limit of 10,000'),
  });
});
