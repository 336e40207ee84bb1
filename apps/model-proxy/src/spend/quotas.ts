import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { Context } from '#service';
import { Denial } from './denial';

const LONGEST_PAUSE_MS = 365 * 86_400_000;

/** Remembers which credentials have spent their quota, for every replica. */
@Injectable()
export class Quotas {
  constructor(
    private readonly database: Database,
    private readonly context: Context,
  ) {}

  /** Throws a Denial until the reset. */
  async check(credential: string, upstream: string): Promise<void> {
    const [spent] = await this.database.rows<{ resume_at: Date }>(
      'SELECT resume_at FROM model_quotas WHERE credential = $1 AND resume_at > $2',
      [credential, new Date()],
    );
    if (!spent) return;
    const until = spent.resume_at.toISOString();
    const detail = `The quota at the upstream ${upstream} is exhausted until ${until}.`;
    throw new Denial('quota', detail, spent.resume_at);
  }

  resetAfter(waitMs: number | undefined): Date {
    const pauseMs = waitMs || this.context.settings.models.quota_pause_seconds * 1000;
    return new Date(Date.now() + Math.min(pauseMs, LONGEST_PAUSE_MS));
  }

  async remember(credential: string, resumeAt: Date): Promise<void> {
    await this.database.rows(
      `INSERT INTO model_quotas (credential, resume_at) VALUES ($1, $2)
       ON CONFLICT (credential) DO UPDATE SET resume_at = $2`,
      [credential, resumeAt],
    );
  }

  async forget(credentials: string[]): Promise<void> {
    await this.database.rows('DELETE FROM model_quotas WHERE credential = ANY($1)', [credentials]);
  }
}
