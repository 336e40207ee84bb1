import type { Readable } from 'node:stream';
import { Inject, Injectable } from '@nestjs/common';
import { type BlobStore, getBody } from '#blobs';
import { Refusal } from '#common';
import type { InputOf, Manifest, RecordArtifact } from '#contracts';
import { Database } from '#database';
import { BLOBS } from '#service';
import { counter } from '#telemetry';

const bytesTotal = counter('artifact_bytes_total', 'Bytes of the artifacts recorded.', ['kind']);

@Injectable()
export class ArtifactService {
  constructor(
    private readonly database: Database,
    @Inject(BLOBS) private readonly blobs: BlobStore,
  ) {}

  async record({ tenant, id, run_id, kind, bytes }: InputOf<typeof RecordArtifact>): Promise<void> {
    await this.database.rows(
      `INSERT INTO manifests (tenant, id, run_id, kind, bytes) VALUES ($1, $2, $3, $4, $5)
       ON CONFLICT DO NOTHING`,
      [tenant, id, run_id, kind, bytes],
    );
    bytesTotal.inc({ kind }, bytes);
  }

  list(tenant: string, runId: string): Promise<Manifest[]> {
    return this.database.rows(
      `SELECT id, kind, bytes::float8 FROM manifests
       WHERE tenant = $1 AND run_id = $2 ORDER BY created_at`,
      [tenant, runId],
    );
  }

  /** Takes an id, or the start of one as reports print it. */
  async open(tenant: string, prefix: string): Promise<Readable> {
    const [first, second] = await this.database.rows<{ id: string }>(
      `SELECT DISTINCT id FROM manifests WHERE tenant = $1 AND id BETWEEN $2 AND $3 LIMIT 2`,
      [tenant, prefix.padEnd(64, '0'), prefix.padEnd(64, 'f')],
    );
    if (!first) throw new Refusal('not-found', `There is no artifact ${prefix}.`);
    if (second) throw new Refusal('invalid', `More than one artifact begins with ${prefix}.`);
    return getBody(this.blobs, tenant, first.id);
  }
}
