import { Controller, Inject } from '@nestjs/common';
import { loadOf, newGate } from '#concurrency';
import { type CredentialWindow, GetConcurrency, type InputOf, type OutputOf } from '#contracts';
import { Answers } from '#service';
import { CATALOG, type Catalog } from '../catalog/catalog';
import { credentialId } from '../catalog/upstream';
import { GateRepository } from './gate.repository';
import { Lines } from './lines';
import { type Point, STEP_MS, TrafficLog } from './traffic-log';

/** In a step without calls, the window stays as it was. */
function historyOf(points: Point[], lastStep: number): CredentialWindow['history'] {
  const known = new Map(points.map(({ step, ...traffic }) => [step, traffic]));
  const history: CredentialWindow['history'] = [];
  for (let step = points[0]?.step ?? Infinity; step <= lastStep; step++) {
    const quiet = { window: history.at(-1)?.window ?? 0, in_flight: 0, queued: 0, pressure: 0 };
    history.push({ at: new Date(step * STEP_MS).toISOString(), ...(known.get(step) ?? quiet) });
  }
  return history;
}

@Controller()
export class WindowController {
  constructor(
    @Inject(CATALOG) private readonly catalog: Catalog,
    private readonly gates: GateRepository,
    private readonly lines: Lines,
    private readonly traffic: TrafficLog,
  ) {}

  @Answers(GetConcurrency)
  async list({
    tenant,
    all_tenants,
  }: InputOf<typeof GetConcurrency>): Promise<OutputOf<typeof GetConcurrency>> {
    const windows = this.catalog.upstreams.flatMap((upstream) => {
      const credential = upstream.credentialOf(tenant);
      const id = credential && credentialId(upstream, credential());
      return id ? [this.describe(upstream.name, id, all_tenants ? undefined : tenant)] : [];
    });
    return { credentials: await Promise.all(windows) };
  }

  private async describe(
    upstream: string,
    credential: string,
    tenant: string | undefined,
  ): Promise<CredentialWindow> {
    const limits = this.lines.settingsOf(upstream);
    const gate = (await this.gates.load(credential))?.gate ?? newGate(limits);
    const points = await this.traffic.read(credential, tenant);
    const now = this.gates.now();
    return {
      upstream,
      policy: limits.policy,
      max: limits.max,
      ...loadOf(gate, now, tenant),
      pressure: points.reduce((sum, { pressure }) => sum + pressure, 0),
      cooling_until: gate.coolUntil > now ? new Date(gate.coolUntil).toISOString() : null,
      history: historyOf(points, this.traffic.step()),
    };
  }
}
