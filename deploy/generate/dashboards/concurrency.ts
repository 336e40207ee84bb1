import { dashboard, graph, perMinute, quantile } from './panels';

// Every replica reports the one shared window, and only its own calls.
const WINDOW = 'sum by (upstream) (max by (upstream, credential) (proofloop_model_window))';

export const concurrency = dashboard('concurrency', 'concurrency', {
  Providers: [
    graph('Window and calls in flight', 'none', {
      '{{upstream}} window': WINDOW,
      '{{upstream}} in flight': 'sum by (upstream) (proofloop_model_calls_in_flight)',
    }),
    graph('Calls that wait for a permit', 'none', {
      '{{upstream}}': 'sum by (upstream) (proofloop_model_calls_queued)',
    }),
    graph('Pressure: refusals a minute', 'none', {
      '{{upstream}}': perMinute('model_pressure_total', 'upstream'),
    }),
    graph('Calls a minute', 'none', {
      '{{upstream}} {{outcome}}': perMinute('model_calls_total', 'upstream, outcome'),
    }),
    graph('Time of a call', 's', {
      '{{upstream}} median': quantile(0.5, 'model_call_seconds', 'upstream'),
      '{{upstream}} 95th percentile': quantile(0.95, 'model_call_seconds', 'upstream'),
    }).span(24),
  ],
  Workers: [
    graph('Jobs in hand', 'none', {
      '{{kind}}': 'max by (kind) (proofloop_jobs{state="running"})',
    }),
    graph('Jobs that wait for a worker', 'none', {
      '{{kind}}': 'max by (kind) (proofloop_jobs{state="waiting"})',
    }),
  ],
});
