import { spansOf } from './spans';

/** One event a millisecond, from 0. */
function spans(...events) {
  return spansOf(
    events.map(([type, data = {}], i) => ({ type, data, at: new Date(i).toISOString() })),
  );
}
const [a, b] = [{ task: 'a' }, { task: 'b' }];

it('ends an attempt when it fails or lands, and leaves open one that goes on', () => {
  const { stages, tasks } = spans(
    ['base-requested'],
    ['attempt-started', { ...a, attempt: 1 }],
    ['attempt-started', { ...b, attempt: 1 }],
    ['candidate-submitted', a],
    ['candidate-failed', a],
    ['attempt-started', { ...a, attempt: 2 }],
    ['candidate-submitted', a],
    ['candidate-passed', a],
    ['task-landed', a],
  );
  expect(stages).toEqual([
    { stage: 'prepare', from: 0, to: 1 },
    { stage: 'work', from: 1 },
  ]);
  expect(Object.fromEntries(tasks)).toEqual({
    a: [
      { attempt: 1, from: 1, submitted: 3, to: 4, result: 'failed' },
      { attempt: 2, from: 5, submitted: 6, to: 8, result: 'passed' },
    ],
    b: [{ attempt: 1, from: 2, result: 'running' }],
  });
});

it('leaves a gap while a run was stopped', () => {
  const { stages, tasks } = spans(
    ['attempt-started', { ...a, attempt: 1 }],
    ['run-ended'],
    ['run-resumed'],
    ['task-landed', a],
  );
  expect(stages).toEqual([
    { stage: 'work', from: 0, to: 1 },
    { stage: 'work', from: 2 },
  ]);
  expect(tasks.get('a')).toEqual([
    { attempt: 1, from: 0, to: 1, result: 'interrupted' },
    { attempt: 1, from: 2, to: 3, result: 'passed' },
  ]);
});
