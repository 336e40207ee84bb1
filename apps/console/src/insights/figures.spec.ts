import { groupsOf } from './figures';

it('never puts two units in one chart', () => {
  const groups = groupsOf({
    seconds: 3,
    'run_ms.value': 400,
    'run_ms.most': 900,
    'probe.limit_32.goodput': 0.8,
    'probe.limit_8.goodput': 0.9,
    'aimd.limit_8.goodput': 0.7,
    'aimd.limit_8.calls': 5000,
    'cases.0.seconds': 1,
    'cases.1.seconds': 2,
  });
  expect(
    groups.map(({ title, bars }) => [title, bars.map(({ label, series }) => `${label} ${series}`)]),
  ).toEqual([
    ['run_ms', ['value 0', 'most 1']],
    ['goodput', ['probe · limit_8 0', 'probe · limit_32 0', 'aimd · limit_8 1']],
  ]);
});
