import { Injectable } from '@nestjs/common';
import type { PublicSeed, SeedRevision } from '#seed';
import { Context, internalClient } from '#service';
import { SeedRepository } from './seed.repository';

export interface StoredSeed {
  seed_id: string;
  projection: PublicSeed;
}

/** Makes and reads Seeds. Verification seals them, so this service holds only projections. */
@Injectable()
export class SeedStore {
  constructor(
    private readonly context: Context,
    private readonly seeds: SeedRepository,
  ) {}

  async projection(tenant: string, seed_id: string): Promise<PublicSeed> {
    return (await this.seeds.findOrFail({ tenant, seed_id })).projection as PublicSeed;
  }

  /** The same text gives the same Seed, so a call can be repeated. */
  create(tenant: string, content: string, parent_id?: string): Promise<StoredSeed> {
    return this.seal(tenant, '/seeds', { content, parent_id }, parent_id);
  }

  /** Refused as `invalid` when it names an unknown id, makes a cycle or leaves no criterion. */
  revise(tenant: string, parent_id: string, revision: SeedRevision): Promise<StoredSeed> {
    return this.seal(tenant, `/seeds/${parent_id}/revisions`, revision, parent_id);
  }

  private async seal(
    tenant: string,
    path: string,
    body: unknown,
    parent_id?: string,
  ): Promise<StoredSeed> {
    // In the embedded stack verification starts later, so its address is read only now.
    const verification = internalClient(this.context, 'verification');
    const sealed = await verification.json<StoredSeed>(`/tenants/${tenant}${path}`, { body });
    await this.seeds.create({ tenant, parent_id, ...sealed });
    return sealed;
  }
}
