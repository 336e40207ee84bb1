import type { Readable } from 'node:stream';
import { Client } from 'minio';
import { codeOf, Refusal } from '#common';
import type { BlobInfo, BlobStore } from './blob-store';

export interface S3Settings {
  url: string;
  accessKey: string;
  secretKey: string;
  bucket: string;
  region: string;
}

// The client holds one part in memory, and would pick parts of 528 MiB for a stream of unknown size.
const PART_BYTES = 16 * 1024 * 1024;

function isMissing(error: unknown): boolean {
  return codeOf(error) === 'NotFound' || codeOf(error) === 'NoSuchKey';
}

export class S3Store implements BlobStore {
  private constructor(
    private readonly client: Client,
    private readonly bucket: string,
  ) {}

  static async open({ url, accessKey, secretKey, bucket, region }: S3Settings): Promise<S3Store> {
    const { hostname, port, protocol } = new URL(url);
    const client = new Client({
      endPoint: hostname,
      port: port ? Number(port) : undefined,
      useSSL: protocol === 'https:',
      accessKey,
      secretKey,
      region,
      partSize: PART_BYTES,
    });
    if (!(await client.bucketExists(bucket))) {
      await client.makeBucket(bucket, region).catch(async (error: unknown) => {
        // Another service may have been making it at the same moment.
        if (!(await client.bucketExists(bucket))) throw error;
      });
    }
    return new S3Store(client, bucket);
  }

  async put(
    key: string,
    body: Buffer | Readable,
    meta: Record<string, string> = {},
  ): Promise<void> {
    const size = Buffer.isBuffer(body) ? body.length : undefined;
    await this.client.putObject(this.bucket, key, body, size, meta);
  }

  async stat(key: string): Promise<BlobInfo | undefined> {
    try {
      const { size, metaData } = await this.client.statObject(this.bucket, key);
      return { bytes: size, meta: metaData };
    } catch (error) {
      if (isMissing(error)) return undefined;
      throw error;
    }
  }

  async get(key: string): Promise<Readable> {
    try {
      return await this.client.getObject(this.bucket, key);
    } catch (error) {
      throw isMissing(error) ? new Refusal('not-found', `No blob at ${key}.`) : error;
    }
  }

  async ping(): Promise<void> {
    await this.client.bucketExists(this.bucket);
  }
}
