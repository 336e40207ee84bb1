import { measuresOf } from './figures';

it('never puts two units in one chart', () => {
  const measures = measuresOf({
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
  const labels = ({ title, bars }) => [title, ...bars.map(({ label }) => label)];
  expect(measures.map(({ title, panels }) => [title, ...panels.map(labels)])).toEqual([
    ['Run ms', ['', 'Measured', 'Target, at most']],
    ['Goodput', ['Probe', 'Limit 8', 'Limit 32'], ['Aimd', 'Limit 8']],
  ]);
});
