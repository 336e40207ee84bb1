import { Injectable } from '@nestjs/common';
import { Refusal } from '#common';
import type { GetSeed, InputOf, OutputOf, StoreSeed } from '#contracts';
import { Database } from '#database';

/** A stored Seed never changes: a revision is a new Seed that names its parent. */
@Injectable()
export class SeedRepository {
  constructor(private readonly database: Database) {}

  async create({
    tenant,
    seed_id,
    parent_id,
    projection,
  }: InputOf<typeof StoreSeed>): Promise<void> {
    if (parent_id) await this.findOrFail({ tenant, seed_id: parent_id });
    await this.database.rows(
      `INSERT INTO seeds (tenant, id, parent_id, projection) VALUES ($1, $2, $3, $4)
       ON CONFLICT DO NOTHING`,
      [tenant, seed_id, parent_id ?? null, JSON.stringify(projection)],
    );
  }

  async findOrFail({
    tenant,
    seed_id,
  }: InputOf<typeof GetSeed>): Promise<OutputOf<typeof GetSeed>> {
    const [row] = await this.database.rows<{ parent_id: string | null; projection: unknown }>(
      'SELECT parent_id, projection FROM seeds WHERE tenant = $1 AND id = $2',
      [tenant, seed_id],
    );
    if (!row) throw new Refusal('not-found', `There is no Seed ${seed_id}.`);
    return { parent_id: row.parent_id ?? undefined, projection: row.projection };
  }
}
