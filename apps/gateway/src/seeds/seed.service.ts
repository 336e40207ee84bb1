import { Injectable } from '@nestjs/common';
import { GetSeed, type SeedRequest, StoreSeed } from '#contracts';
import type { HttpClient } from '#http';
import { outlineOf, type PublicSeed, type SeedOutline } from '#seed';
import { Context, internalClient, Questions } from '#service';

export type SeedView = SeedOutline & { seed_id: string; parent_id: string | null };

@Injectable()
export class SeedService {
  private readonly verification: HttpClient;

  constructor(
    context: Context,
    private readonly questions: Questions,
  ) {
    this.verification = internalClient(context, 'verification');
  }

  /** The raw Seed goes to the vault over HTTP. Only its projection goes on over NATS. */
  async create(tenant: string, request: SeedRequest): Promise<SeedView> {
    const sealed = await this.verification.json<{ seed_id: string; projection: PublicSeed }>(
      `/tenants/${tenant}/seeds`,
      { body: request },
    );
    const { parent_id } = request;
    await this.questions.ask(StoreSeed, { tenant, parent_id, ...sealed });
    return {
      seed_id: sealed.seed_id,
      parent_id: parent_id ?? null,
      ...outlineOf(sealed.projection),
    };
  }

  async get(tenant: string, seed_id: string): Promise<SeedView> {
    const { parent_id, projection } = await this.questions.ask(GetSeed, { tenant, seed_id });
    return { seed_id, parent_id: parent_id ?? null, ...outlineOf(projection as PublicSeed) };
  }

  async projection(tenant: string, seed_id: string): Promise<PublicSeed> {
    return (await this.questions.ask(GetSeed, { tenant, seed_id })).projection as PublicSeed;
  }
}
