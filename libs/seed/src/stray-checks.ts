import { CHECK_KEY_LINE, resembled, SEALED_KEYS } from './keys';
import { Problem, quoted } from './problems';
import type { Entry, Tree } from './tree';
import { isAbsent } from './values';

/** The entries that were read as part of a check. */
export type Honoured = Set<Entry>;

/**
 * Refuses a check that would never run, and that agents would be shown. A copy of one that does
 * run, such as the anchor that a criterion merges, loses nothing.
 */
export function refuseStrayChecks(root: Tree, honoured: Honoured): void {
  const running = new Set([...honoured].map(({ value }) => contentOf(value)));
  const walk = (tree: Tree): void => {
    if (tree.kind === 'list') tree.items.forEach(walk);
    else if (tree.kind === 'map') tree.entries.forEach(inspect);
    else if (CHECK_KEY_LINE.test(tree.text) && !running.has(contentOf(tree))) {
      throw new Problem(
        tree.line,
        'a check key stands inside this text, so it would never run. Line it up with "description", with a space after its colon.',
      );
    }
  };
  const inspect = (entry: Entry): void => {
    if (honoured.has(entry)) return;
    const { key, line, value } = entry;
    const meant = resembled(key, SEALED_KEYS);
    if (!meant) return walk(value);
    if (meant !== key) throw misspelt(entry, meant);
    if (isAbsent(value) || running.has(contentOf(value))) return;
    throw new Problem(
      line,
      `${quoted(key)} would never be used here. Put it in a criterion, lined up with its "description". Commands for the whole Seed go in a top-level "verify" list.`,
    );
  };
  walk(root);
}

export function misspelt({ key, line }: Entry, meant: string): Problem {
  return new Problem(line, `unknown key ${quoted(key)}. Did you mean "${meant}"?`);
}

function contentOf(tree: Tree): string {
  return tree.kind === 'text' ? tree.text.trim() : tree.typed;
}
