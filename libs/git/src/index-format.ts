// Version 2 of git's index. Each workspace gets one, and `git read-tree` would be a process for each.
import { createHash } from 'node:crypto';
import type { ObjectFormat } from './ids';
import { encodePath } from './paths';
import type { Change, TreeEntry } from './repository';

const SIGNATURE = Buffer.from('DIRC\0\0\0\x02', 'latin1');
const HEADER_BYTES = 12;
const MODE_AT = 24;
const OID_AT = 40;
const LONGEST_COUNTED_NAME = 0xfff;

function nameAt(format: ObjectFormat): number {
  return OID_AT + (format === 'sha1' ? 20 : 32) + 2;
}

/** An entry ends in one to eight NULs. */
function padded(length: number): number {
  return (length + 8) & ~7;
}

/** With no file times, so that git reads the file the first time that it looks. */
function formatEntry({ path, mode, oid }: TreeEntry, format: ObjectFormat): Buffer {
  const name = encodePath(path);
  const entry = Buffer.alloc(padded(nameAt(format) + name.length));
  entry.writeUInt32BE(parseInt(mode, 8), MODE_AT);
  entry.write(oid, OID_AT, 'hex');
  entry.writeUInt16BE(Math.min(name.length, LONGEST_COUNTED_NAME), nameAt(format) - 2);
  name.copy(entry, nameAt(format));
  return entry;
}

/** Unchanged entries keep their file times, so `git status` need not read those files. */
export function changeIndex(index: Buffer, changes: Change[], format: ObjectFormat): Buffer {
  if (!index.subarray(0, 8).equals(SIGNATURE)) throw new Error('The git index is not version 2.');
  const pending = changes
    .map(({ path, after }) => ({ name: encodePath(path), after }))
    .sort((a, b) => a.name.compare(b.name));
  const parts: Buffer[] = [];
  let count = index.readUInt32BE(8);
  let [at, left, copiedTo] = [HEADER_BYTES, count, HEADER_BYTES];
  const nameEnd = (): number => index.indexOf(0, at + nameAt(format));
  const order = (name: Buffer): number =>
    left > 0 ? name.compare(index, at + nameAt(format), nameEnd()) : -1;
  const skip = (): void => {
    at += padded(nameEnd() - at);
    left -= 1;
  };
  for (const { name, after } of pending) {
    while (order(name) > 0) skip();
    parts.push(index.subarray(copiedTo, at));
    if (order(name) === 0) {
      skip();
      count -= 1;
    }
    copiedTo = at;
    if (!after) continue;
    parts.push(formatEntry(after, format));
    count += 1;
  }
  // Extensions follow the last entry. They are caches, which these changes outdate.
  while (left > 0) skip();
  const content = Buffer.concat([
    index.subarray(0, HEADER_BYTES),
    ...parts,
    index.subarray(copiedTo, at),
  ]);
  content.writeUInt32BE(count, 8);
  return Buffer.concat([content, createHash(format).update(content).digest()]);
}
