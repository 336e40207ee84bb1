import { Refusal } from '#common';
import type { RunRequest } from '#contracts';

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
