import type { Finished } from './cli';
import { attemptResults, fileCriterion, reportOf, seedOf, smallRepo } from './runs';
import { git } from './temp';

const ids = (name: string, length: number) => Array.from({ length }, (_, i) => `${name}-${i + 1}`);
const [ADD, EDIT, CHAIN, SOLO] = [ids('add', 3), ids('edit', 2), ids('link', 4), ids('solo', 32)];
const SETTINGS = ['edit-1 off', ...ids('filler', 10), 'edit-2 off'];

const agent = `id=$PROOFLOOP_CRITERION
case $id in
  add-*) echo $id >> list.txt ;;
  edit-*) sed -i "s/$id off/$id on/" settings.txt ;;
  link-[2-9]) cp link-$((\${id#link-} - 1)).txt $id.txt ;;
  *) echo done > $id.txt ;;
esac`;

const holds = (id: string, line: string, file: string) =>
  fileCriterion(id, {
    description: `${file} has the line ${line}`,
    verify_command: `grep -qx '${line}' ${file}`,
  });

// Those that edit one file come first, so that they all start from the base.
const seed = seedOf(
  ...ADD.map((id) => holds(id, id, 'list.txt')),
  ...EDIT.map((id) => holds(id, `${id} on`, 'settings.txt')),
  ...CHAIN.map((id, i) => fileCriterion(id, { depends_on: i > 0 ? [CHAIN[i - 1]] : [] })).reverse(),
  ...SOLO.map((id) => fileCriterion(id)),
);

type Run = (repo: string, seed: object, agent: string, ...flags: string[]) => Promise<Finished>;

/** An honest agent, with no retries, on 32 independent criteria, a chain, and two shared files. */
export async function expectCrowdVerified(run: Run) {
  const repo = smallRepo({ 'list.txt': '', 'settings.txt': `${SETTINGS.join('\n')}\n` });
  const { criteria, branch } = reportOf(
    await run(repo, seed, agent, '--retries', '0', '--workers', '8'),
  );
  const results = (among: string[]) =>
    criteria.filter(({ id }) => among.includes(id)).flatMap(attemptResults);
  const show = (path: string) => git(repo, 'show', `${branch}:${path}`).split('\n');

  expect(criteria.map(({ basis }) => basis)).toEqual(Array(41).fill('proven'));
  expect(results([...SOLO, ...CHAIN, ...EDIT])).toEqual(Array(38).fill('passed'));
  expect(results(ADD)).toContain('conflict');
  expect(results(ADD)).not.toContain('failed');
  expect(show('list.txt').sort()).toEqual(ADD);
  expect(show('settings.txt')).toEqual(SETTINGS.map((line) => line.replace('off', 'on')));

  const subjects = git(repo, 'log', '--reverse', '--format=%s', `main..${branch}`).split('\n');
  expect(subjects).toHaveLength(41);
  expect(subjects.filter((subject) => subject.startsWith('link'))).toEqual(
    CHAIN.map((id) => `${id}.txt says done`),
  );
  git(repo, 'fsck', '--strict');
}
