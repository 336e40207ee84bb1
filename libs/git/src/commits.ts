import type { CommitSeries, TreeId } from './repository';

interface CommitFields extends Pick<CommitSeries, 'parent' | 'author' | 'at'> {
  tree: TreeId;
  message: string;
}

export const PLATFORM_AUTHOR = { name: 'Proofloop', email: 'proofloop@localhost' };

function identityPart(text: string): string {
  return text.replace(/[<>\p{Cc}]/gu, '').trim();
}

export function formatCommit({ tree, parent, author, at, message }: CommitFields): Buffer {
  const name = identityPart(author.name) || PLATFORM_AUTHOR.name;
  const who = `${name} <${identityPart(author.email)}> ${Math.floor(at.getTime() / 1000)} +0000`;
  const headers = [`tree ${tree}`, ...(parent ? [`parent ${parent}`] : [])];
  const body = message.replaceAll('\0', '').trimEnd();
  return Buffer.from([...headers, `author ${who}`, `committer ${who}`, '', body, ''].join('\n'));
}

/** A commit for where git needs one and only the tree matters. */
export function standInCommit(tree: TreeId, parent: string | null = null): Buffer {
  const at = new Date('2000-01-01T00:00:00Z');
  return formatCommit({ tree, parent, author: PLATFORM_AUTHOR, at, message: 'Starting point' });
}
