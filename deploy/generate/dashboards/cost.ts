import { bars, dashboard, graph, perMinute, stat, total } from './panels';

const SPENT = total('model_spend_usd_total');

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
});
