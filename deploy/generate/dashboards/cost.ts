import { bars, dashboard, graph, perMinute, stat, total } from './panels';

const SPENT = total('model_spend_usd_total');
const PASSED = total('tier_candidates_total{result="passed"}', 'tier');

export const cost = dashboard('cost', 'cost and routing', {
  Cost: [
    stat('Spent', 'currencyUSD', SPENT),
    stat(
      'For each proven criterion',
      'currencyUSD',
      `${SPENT} / ${total('verdicts_total{basis="proven"}')}`,
    ),
    stat('Tokens', 'short', total('model_tokens_total')),
    stat(
      'Calls without a price, left out of costs',
      'none',
      `round(${total('model_unpriced_calls_total')})`,
    ),
    graph('Spend an hour', 'currencyUSD', {
      '{{upstream}}': `60 * ${perMinute('model_spend_usd_total', 'upstream')}`,
    }),
    bars('Spend by role', 'currencyUSD', { '{{role}}': total('model_spend_usd_total', 'role') }),
    graph('Tokens a minute', 'short', {
      '{{role}} {{direction}}': perMinute('model_tokens_total', 'role, direction'),
    }).span(24),
  ],
  Routing: [
    bars("The router's choices", 'none', {
      '{{complexity}}: {{tier}}': `round(${total('model_choices_total{source="router",tier!="none"}', 'complexity, tier')})`,
    }),
    graph('Choices a minute, by who made them', 'none', {
      '{{source}}': perMinute('model_choices_total', 'source'),
    }),
    bars('Candidates that pass their check', 'percentunit', {
      '{{tier}}': `${PASSED} / (${total('tier_candidates_total', 'tier')} > 0)`,
    }).max(1),
    bars('Cost of a passing candidate', 'currencyUSD', {
      '{{tier}}': `${total('tier_spend_usd_total', 'tier')} / (${PASSED} > 0)`,
    }),
  ],
});
