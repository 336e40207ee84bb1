import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { deflate, deflateSync } from 'node:zlib';
import { Refusal } from '#common';
import { Git } from './git';
import { formatOf, type ObjectFormat, objectHeader, objectId, type ObjectType } from './ids';
import { type GitObject, ObjectReader } from './object-reader';

// Below this size, a trip to the thread pool costs more than the work.
const SMALL_BYTES = 64 * 1024;

/** A bare repository's objects. Reading and writing one starts no process. */
export class Objects {
  readonly git: Git;
  private reader?: ObjectReader;

  constructor(
    readonly dir: string,
    readonly format: ObjectFormat,
  ) {
    this.git = Git.sealed(dir);
  }

  async has(type: ObjectType, oid: string): Promise<boolean> {
    return (await this.ask('info', oid))?.type === type;
  }

  async read(type: ObjectType, oid: string): Promise<Buffer> {
    const object = await this.ask('contents', oid);
    if (object?.type !== type) throw new Refusal('not-found', `The ${type} ${oid} is missing.`);
    return object.body;
  }

  async write(type: ObjectType, body: Buffer): Promise<string> {
    const oid = objectId(this.format, type, body);
    const folder = join(this.dir, 'objects', oid.slice(0, 2));
    const path = join(folder, oid.slice(2));
    if (existsSync(path)) return oid;
    const raw = Buffer.concat([objectHeader(type, body), body]);
    const packed =
      raw.length < SMALL_BYTES
        ? deflateSync(raw, { level: 1 })
        : await promisify(deflate)(raw, { level: 1 });
    const draft = join(folder, `tmp_obj_${randomUUID()}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(draft, packed);
    renameSync(draft, path);
    return oid;
  }

  pack(oids: Iterable<string>): Readable {
    return this.git.stream(['pack-objects', '-q', '--stdout'], { input: lines(oids) });
  }

  private ask(question: 'info' | 'contents', oid: string): Promise<GitObject | undefined> {
    formatOf(oid);
    if (!this.reader || this.reader.closed) this.reader = new ObjectReader(this.git);
    return this.reader.ask(question, oid);
  }
}

export function lines(items: Iterable<string>): string {
  return Array.from(items, (item) => `${item}\n`).join('');
}
