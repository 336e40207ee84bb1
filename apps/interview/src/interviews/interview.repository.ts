import { Injectable } from '@nestjs/common';
import { Refusal } from '#common';
import type { InterviewSummary } from '#contracts';
import { Database, type Sql } from '#database';
import { decide, evolve, type Interview, type InterviewEvent, statusOf } from '#interview';
import { titleOf } from '#seed';

export interface InterviewKey {
  tenant: string;
  id: string;
}

const ONE = 'SELECT state FROM interviews WHERE tenant = $1 AND id = $2';

async function one(sql: Sql, text: string, { tenant, id }: InterviewKey): Promise<Interview> {
  const [row] = await sql.rows<{ state: Interview }>(text, [tenant, id]);
  if (!row) throw new Refusal('not-found', `There is no interview ${id}.`);
  return row.state;
}

@Injectable()
export class InterviewRepository {
  constructor(private readonly database: Database) {}

  /** Where the id is taken, the first stands and is returned. */
  async create(tenant: string, interview: Interview): Promise<Interview> {
    const { id, goal, mode } = interview;
    await this.database.rows(
      `INSERT INTO interviews (tenant, id, title, mode, status, state) VALUES ($1, $2, $3, $4, $5, $6)
       ON CONFLICT DO NOTHING`,
      [tenant, id, titleOf(goal), mode, statusOf(interview), JSON.stringify(interview)],
    );
    return this.findOrFail({ tenant, id });
  }

  findOrFail(key: InterviewKey): Promise<Interview> {
    return one(this.database, ONE, key);
  }

  async findBySeed(tenant: string, seed_id: string): Promise<Interview | undefined> {
    const [row] = await this.database.rows<{ state: Interview }>(
      'SELECT state FROM interviews WHERE tenant = $1 AND seed_id = $2',
      [tenant, seed_id],
    );
    return row?.state;
  }

  list(tenant: string, limit: number, before?: string): Promise<InterviewSummary[]> {
    return this.database.rows(
      `SELECT id AS interview_id, title AS goal, mode, status FROM interviews
       WHERE tenant = $1 AND ($3::text IS NULL
         OR (created_at, id) < (SELECT created_at, id FROM interviews WHERE tenant = $1 AND id = $3))
       ORDER BY created_at DESC, id DESC LIMIT $2`,
      [tenant, limit, before],
    );
  }

  /** Decides under the row's lock, which is never held while a model is asked. */
  apply(key: InterviewKey, input: InterviewEvent): Promise<Interview> {
    return this.database.transaction(async (sql) => {
      const before = await one(sql, `${ONE} FOR UPDATE`, key);
      const after = decide(before, input).reduce(evolve, before);
      if (after === before) return before;
      await sql.rows(
        'UPDATE interviews SET state = $3, status = $4, seed_id = $5 WHERE tenant = $1 AND id = $2',
        [
          key.tenant,
          key.id,
          JSON.stringify(after),
          statusOf(after),
          after.closing?.seed_id ?? null,
        ],
      );
      return after;
    });
  }
}
