import { bars, dashboard, graph, perMinute, quantile, stat, total } from './panels';

const mean = (name: string): string => `${total(`${name}_sum`)} / ${total(`${name}_count`)}`;
const count = (series: string, by: string): string => `round(${total(series, by)})`;

export const verification = dashboard('verification', 'verification and consensus', {
  Summary: [
    stat(
      'Passes that rest on a check',
      'percentunit',
      `${total('verdicts_total{basis=~"proven|invariant"}')} / ${total('verdicts_total{status="pass"}')}`,
    ),
    stat(
      'Ballots with dissent',
      'percentunit',
      `1 - ${total('ballots_total{dissent="false"}')} / ${total('ballots_total')}`,
    ),
    stat('Mean ambiguity', 'none', mean('interview_ambiguity')).decimals(2),
    stat('Mean drift', 'none', mean('review_drift')).decimals(2),
  ],
  Checks: [
    bars('Verdicts by basis', 'none', {
      '{{status}}: {{basis}}': count('verdicts_total', 'status, basis'),
    }),
    bars('Findings on final trees', 'none', { '{{grade}}': count('findings_total', 'grade') }),
    graph('Checks a minute, run or answered by an earlier run', 'none', {
      '{{source}}': perMinute('check_runs_total', 'source'),
    }),
    graph('Time of a job, 95th percentile', 's', {
      '{{kind}}': quantile(0.95, 'job_seconds', 'kind', '{kind=~"prepare|check|final|review"}'),
    }),
  ],
  'Review and consensus': [
    bars('Reviews', 'none', { '{{decision}}': count('reviews_total', 'decision') }),
    bars('Ballots', 'none', {
      '{{mode}}: {{decision}}, dissent {{dissent}}': count(
        'ballots_total',
        'mode, decision, dissent',
      ),
    }),
    graph('Ambiguity: a Seed needs 0.2 or less', 'none', {
      median: quantile(0.5, 'interview_ambiguity'),
      '90th percentile': quantile(0.9, 'interview_ambiguity'),
    }).max(1),
    graph('Drift: above 0.3 calls consensus', 'none', {
      median: quantile(0.5, 'review_drift'),
      '90th percentile': quantile(0.9, 'review_drift'),
    }).max(1),
  ],
});
