import type { Budget } from '#contracts';
import type { Amount } from './charge';

/** A budget, and how it stands. */
export interface Account {
  /** As a sentence begins: "The run's budget". */
  title: string;
  budget: Budget;
  spent: Amount;
  /** Set aside for calls in flight. */
  held: Amount;
}

const UNITS = ['usd', 'tokens'] as const;

function amount(unit: keyof Amount, value: number): string {
  if (unit === 'tokens') return `${value.toLocaleString('en-US')} tokens`;
  return `$${value.toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 6 })}`;
}

/** Why no call may start. `unpriced` names the call's model, if that has no price. */
export function objectionOf(accounts: Account[], unpriced: string | undefined): string | undefined {
  for (const { title, budget, spent } of accounts) {
    for (const unit of UNITS) {
      const limit = budget[unit] ?? Infinity;
      if (spent[unit] < limit) continue;
      return `${title} of ${amount(unit, limit)} is spent: ${amount(unit, spent[unit])} used.`;
    }
  }
  const inDollars = accounts.find(({ budget }) => budget.usd !== undefined);
  if (!inDollars || unpriced === undefined) return undefined;
  return `${inDollars.title} is in dollars, and the model ${JSON.stringify(unpriced)} has no price. Add it under models.prices in proofloop.yaml and start Proofloop again, or use a budget in tokens.`;
}

/** False while the calls in flight could spend all that is left. */
export function hasRoom(accounts: Account[]): boolean {
  return accounts.every(({ budget, spent, held }) =>
    UNITS.every((unit) => spent[unit] + held[unit] < (budget[unit] ?? Infinity)),
  );
}
