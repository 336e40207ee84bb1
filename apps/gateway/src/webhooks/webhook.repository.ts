import { Injectable } from '@nestjs/common';
import { secretsCipher } from '#cipher';
import { allowsUrl, Refusal } from '#common';
import type { BodyOf, Webhook } from '#contracts';
import { Database } from '#database';
import { Context } from '#service';
import { randomId } from '../ids';
import { newSecret } from './message';

const MOST_WEBHOOKS = 20;
const COLUMNS = 'id AS webhook_id, url, events, created_at';

function found(id: string, [webhook]: Webhook[]): Webhook {
  if (!webhook) throw new Refusal('not-found', `There is no webhook ${id}.`);
  return webhook;
}

@Injectable()
export class WebhookRepository {
  constructor(
    private readonly context: Context,
    private readonly database: Database,
  ) {}

  refuseUnlisted(url: string): void {
    if (allowsUrl(this.context.settings.webhooks.allowed_urls, url)) return;
    throw new Refusal('invalid', "The URL does not match the operator's webhooks.allowed_urls.");
  }

  create(
    tenant: string,
    { url, events }: BodyOf<'POST /webhooks'>,
  ): Promise<Webhook & { secret: string }> {
    this.refuseUnlisted(url);
    if (new URL(url).username) throw new Refusal('invalid', 'The URL must not hold a user name.');
    const [id, secret] = [randomId('hook'), newSecret()];
    const box = secretsCipher(this.context.settings).seal(['webhook', tenant, id], secret);
    return this.database.transaction(async (sql) => {
      await sql.rows("SELECT pg_advisory_xact_lock(hashtext('webhooks'), hashtext($1))", [tenant]);
      const [webhook] = await sql.rows<Webhook>(
        `INSERT INTO webhooks (id, tenant, url, events, secret) SELECT $1, $2, $3, $4, $5
         WHERE (SELECT count(*) FROM webhooks WHERE tenant = $2) < $6 RETURNING ${COLUMNS}`,
        [id, tenant, url, [...new Set(events)], box, MOST_WEBHOOKS],
      );
      if (webhook) return { ...webhook, secret };
      throw new Refusal(
        'conflict',
        `A tenant may have ${MOST_WEBHOOKS} webhooks. Remove one first.`,
      );
    });
  }

  openSecret(tenant: string, id: string, box: Buffer): string {
    return secretsCipher(this.context.settings).open(['webhook', tenant, id], box) as string;
  }

  list(tenant: string, limit: number, before?: string): Promise<Webhook[]> {
    return this.database.rows(
      `SELECT ${COLUMNS} FROM webhooks WHERE tenant = $1 AND ($2::text IS NULL
         OR position < (SELECT position FROM webhooks WHERE tenant = $1 AND id = $2))
       ORDER BY position DESC LIMIT $3`,
      [tenant, before, limit],
    );
  }

  async findOrFail(tenant: string, id: string): Promise<Webhook> {
    const text = `SELECT ${COLUMNS} FROM webhooks WHERE tenant = $1 AND id = $2`;
    return found(id, await this.database.rows(text, [tenant, id]));
  }

  async remove(tenant: string, id: string): Promise<Webhook> {
    const text = `DELETE FROM webhooks WHERE tenant = $1 AND id = $2 RETURNING ${COLUMNS}`;
    return found(id, await this.database.rows(text, [tenant, id]));
  }
}
