import type { Readable } from 'node:stream';

export interface BlobInfo {
  bytes: number;
  /** Lower-case keys and ASCII values, as S3 allows. */
  meta: Record<string, string>;
}

/** Bodies under keys. A body appears whole or not at all. */
export interface BlobStore {
  put(key: string, body: Buffer | Readable, meta?: Record<string, string>): Promise<void>;
  stat(key: string): Promise<BlobInfo | undefined>;
  /** Rejects with a `not-found` Refusal when the key is missing. */
  get(key: string): Promise<Readable>;
  ping(): Promise<void>;
}
