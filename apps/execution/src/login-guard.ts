import type { Repository } from '#git';
import { Redactor } from '#redaction';

/** Decoding is slow, so a larger file is searched only for exact copies. */
const DECODED_BYTES = 1024 * 1024;

/** Whether the name or the content of a changed file holds a secret, plain or encoded. */
export async function holdsAny(
  repository: Repository,
  from: string,
  tree: string,
  secrets: string[],
): Promise<boolean> {
  if (secrets.length === 0) return false;
  const redactor = new Redactor({ values: secrets, fileLines: [] });
  const reveals = (text: string): boolean => redactor.mask(text) !== text;
  const changes = await repository.changes(from, tree);
  if (changes.some(({ path }) => reveals(path))) return true;
  const files = changes.flatMap(({ after }) => (after && after.mode !== '160000' ? after.oid : []));
  return (await repository.read(files)).some((content) =>
    content.length > DECODED_BYTES
      ? secrets.some((secret) => content.includes(secret))
      : reveals(content.toString()),
  );
}
