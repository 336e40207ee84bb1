import { randomUUID } from 'node:crypto';
import { mkdir, open, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { codeOf, Refusal } from '#common';
import type { BlobInfo, BlobStore } from './blob-store';

/** For a machine where no MinIO can be had. Each key is a folder, so it appears in one rename. */
export class FolderStore implements BlobStore {
  constructor(private readonly root: string) {}

  async put(
    key: string,
    body: Buffer | Readable,
    meta: Record<string, string> = {},
  ): Promise<void> {
    const draft = join(this.root, '.drafts', randomUUID());
    await mkdir(draft, { recursive: true });
    try {
      await writeFile(join(draft, 'body'), body, { flush: true });
      await writeFile(join(draft, 'meta'), JSON.stringify(meta), { flush: true });
      await mkdir(join(this.root, key, '..'), { recursive: true });
      await rename(draft, join(this.root, key));
    } catch (error) {
      // Keys are derived from content, so the body that got there first is as good.
      if (codeOf(error) !== 'ENOTEMPTY' && codeOf(error) !== 'EEXIST') throw error;
    } finally {
      await rm(draft, { recursive: true, force: true });
    }
  }

  async stat(key: string): Promise<BlobInfo | undefined> {
    try {
      const { size } = await stat(join(this.root, key, 'body'));
      const meta = await readFile(join(this.root, key, 'meta'), 'utf8');
      return { bytes: size, meta: JSON.parse(meta) as Record<string, string> };
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return undefined;
      throw error;
    }
  }

  async get(key: string): Promise<Readable> {
    try {
      return (await open(join(this.root, key, 'body'))).createReadStream();
    } catch (error) {
      throw codeOf(error) === 'ENOENT' ? new Refusal('not-found', `No blob at ${key}.`) : error;
    }
  }

  async ping(): Promise<void> {
    await mkdir(this.root, { recursive: true });
  }
}
