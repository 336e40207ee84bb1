import type { ReactNode } from 'react';
import { plural } from '#common';
import type { RunReport, Spend } from '#contracts';
import { Bars } from '../charts/bars';
import { costOf, count, dollars } from '../ui/format';
import { Card, Notice, Stat, Stats } from '../ui/layout';
import { Meter } from '../ui/meter';
import { Empty } from '../ui/states';

function tokensOf({ input_tokens, output_tokens }: Spend): number {
  return input_tokens + output_tokens;
}

export function CostTab({
  run: { spend, budget = {}, criteria, lineage },
}: {
  run: RunReport;
}): ReactNode {
  if (!spend?.calls) {
    return (
      <Card flush>
        <Empty icon="bars" title="No model calls are recorded">
          Calls are counted as they pass through the model proxy. Those under an agent's own login
          do not.
        </Empty>
      </Card>
    );
  }
  const isPriced = spend.unpriced_calls === 0;
  const amountOf = (part: Spend): number => (isPriced ? part.cost_usd : tokensOf(part));
  const shown = isPriced ? dollars : (tokens: number) => `${count(tokens)} tokens`;
  const parts = criteria.flatMap(({ id, spend }) =>
    spend ? { label: id, value: amountOf(spend) } : [],
  );
  const rest = amountOf(spend) - parts.reduce((sum, { value }) => sum + value, 0);
  const bars = [
    ...parts,
    ...(rest > 1e-9 ? [{ label: 'Planning, review and the rest', value: rest, series: 4 }] : []),
  ];
  const hasKin = lineage.parent_run ?? lineage.next_run;
  return (
    <>
      <Card title={hasKin ? 'Spend of the whole lineage' : 'Spend'} flush>
        <Stats>
          <Stat label="Cost">{costOf(spend)}</Stat>
          <Stat label="Calls">{spend.calls}</Stat>
          <Stat
            label="Tokens in"
            note={spend.cache_read_tokens ? `${count(spend.cache_read_tokens)} cached` : undefined}
          >
            {count(spend.input_tokens)}
          </Stat>
          <Stat label="Tokens out">{count(spend.output_tokens)}</Stat>
        </Stats>
      </Card>
      {!isPriced && (
        <Notice tone="warn">
          The cost leaves out {plural(spend.unpriced_calls, 'call')} to a model that has no price.
        </Notice>
      )}
      {(budget.usd ?? budget.tokens) && (
        <Card title="Budget">
          {budget.usd && (
            <Meter
              label="Dollars"
              value={spend.cost_usd / budget.usd}
              text={`${dollars(spend.cost_usd)} of ${dollars(budget.usd)}`}
            />
          )}
          {budget.tokens && (
            <Meter
              label="Tokens"
              value={tokensOf(spend) / budget.tokens}
              text={`${count(tokensOf(spend))} of ${count(budget.tokens)}`}
            />
          )}
        </Card>
      )}
      <Card title="By criterion">
        <Bars bars={bars.toSorted((a, b) => b.value - a.value)} shown={shown} />
      </Card>
    </>
  );
}
