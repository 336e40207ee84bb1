import { z } from 'zod';
import { runId, tenantId } from './ids';
import { nothing, question } from './question';

/** For a run with all its generations, and every role. */
export const budget = z.strictObject({
  usd: z.number().positive().optional(),
  tokens: z.int().positive().optional(),
});
export type Budget = z.infer<typeof budget>;

export const spend = z.object({
  calls: z.int(),
  input_tokens: z.int(),
  output_tokens: z.int(),
  cost_usd: z.number(),
  /** Calls to a model that has no price, which `cost_usd` leaves out. */
  unpriced_calls: z.int(),
});
export type Spend = z.infer<typeof spend>;

const oneLineage = z.object({ tenant: tenantId, lineage_id: runId });

/** A limit that is left out stays as it was. */
export const SetBudget = question('model-proxy.budget', oneLineage.extend({ budget }), nothing);

export const GetSpend = question(
  'model-proxy.spend',
  oneLineage,
  z.object({ spend, budget, criteria: z.array(spend.extend({ criterion: z.string() })) }),
);
