import { outcome } from '#contracts';
import { reportOf, type RunEvent, type RunState } from '#run';
import { counter, scores, timer } from '#telemetry';

const eventsTotal = counter('run_events_total', 'Events appended to runs.', ['type']);
const runsTotal = counter('runs_total', 'Runs that ended.', ['outcome']);
const runSeconds = timer('run_seconds', 'Time from the start of a run to its end.', []);
const verdictsTotal = counter('verdicts_total', 'Criteria of runs that ended.', [
  'status',
  'basis',
]);
const drifts = scores('review_drift', 'Drift from the first Seed, as each review rated it.', []);

// Prometheus cannot see the increase that makes a series appear, so these begin at zero.
for (const each of outcome.options) runsTotal.inc({ outcome: each }, 0);
for (const basis of ['proven', 'invariant', 'reviewed'])
  verdictsTotal.inc({ status: 'pass', basis }, 0);
for (const status of ['fail', 'unverified']) verdictsTotal.inc({ status, basis: 'none' }, 0);

/** For an event that has been committed. */
export function measure(state: RunState, event: RunEvent): void {
  eventsTotal.inc({ type: event.type });
  if (event.type === 'review-finished') drifts.observe(event.data.drift.value);
  if (event.type !== 'run-ended') return;
  runsTotal.inc({ outcome: event.data.outcome });
  runSeconds.observe((Date.parse(event.at) - Date.parse(state.startedAt)) / 1000);
  if (event.data.outcome === 'planned') return;
  for (const { status, basis } of reportOf(state, 0).criteria)
    verdictsTotal.inc({ status, basis: basis ?? 'none' });
}
