import { clip, oneLine, Refusal } from '#common';
import type { PlannedCriterion, RunRequest } from '#contracts';
import type { PublicSeed } from '#seed';

const TITLE_LENGTH = 200;

/** These reach into the host, so they are for the person whose own machine it is. */
export function refuseHostAccess({ agent, options }: RunRequest, ownsHost: boolean): void {
  const asked = [
    !options.sandbox && '--no-sandbox',
    options.agent_auth === 'own' && '--agent-auth own',
    agent && 'mounts' in agent && agent.mounts.length > 0 && '--agent-mount',
  ].find(Boolean);
  if (asked && !ownsHost) {
    throw new Refusal(
      'forbidden',
      `${asked} works only on the embedded stack, with its admin token.`,
    );
  }
}

export function titleOf(text: string): string {
  return clip(oneLine(text), TITLE_LENGTH);
}

export function plannedCriteria({ criteria }: PublicSeed): PlannedCriterion[] {
  return criteria.map((criterion) => ({
    id: criterion.id,
    title: titleOf(criterion.description),
    depends_on: criterion.dependsOn,
    writes: criterion.writes,
    group: criterion.concurrencyGroup,
    invariant: criterion.invariant,
    check_id: criterion.checkId,
  }));
}
