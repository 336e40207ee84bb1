import { posix } from 'node:path';
import { unique } from '#common';
import { isFolder, MODES, parentsOf, type Repository, type TreeEntry, type TreeId } from '#git';
import { isPackages } from '../generated';
import { descend } from '../tree-paths';
import { detectSetup } from './detect';
import { hasInstallScript } from './node';
import { virtualenvFor } from './python';

export interface Plan {
  /** As it is shown to the user. */
  command: string;
  script: string;
  detected: boolean;
  env: Record<string, string>;
  /** All of the tree that third-party packages can depend on. */
  inputs: string[];
  /** Whether it is known beforehand to run the project's own build. */
  builds: boolean;
}

export const LOCK_FILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb?|go\.(work\.)?sum|(yarn|uv|poetry|pdm|Pipfile|Cargo|Gemfile|composer)\.lock)$/;
const MANIFEST =
  /(^|\/)(package\.json|pnpm-workspace\.yaml|pyproject\.toml|setup\.(py|cfg)|tox\.ini|Pipfile|go\.(mod|work)|Cargo\.toml|Gemfile|composer\.json|pom\.xml|[^/]*\.gradle(\.kts)?)$/;
const REQUIREMENTS = /(^|\/)([^/]*(requirements|constraints)[^/]*|requirements\/[^/]*)\.(txt|in)$/;
const SETTINGS =
  /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs|uv\.toml|\.python-version|rust-toolchain(\.toml)?|\.cargo\/config(\.toml)?|(patches|\.yarn\/(patches|releases|plugins))\/.*)$/;
const BUILDS = /\b(run|exec|npx|make|build|generate|compile|tsc|mvnw?|gradlew?)(\s|$|[;&|)])/;
const SCRIPT = /\.(sh|bash|txt|in|[cm]?js|py)$|(^|\/)[^./]+$/;

export async function planSetup(
  repository: Repository,
  tree: TreeId,
  setup?: string,
): Promise<Plan | undefined> {
  if (setup?.trim() === '') return undefined;
  const entries = await repository.list(tree);
  const manifests = entries.filter(({ path }) => isManifest(path));
  const texts = await readTexts(
    repository,
    manifests.filter(
      ({ path }) => !LOCK_FILE.test(path) || /(pnpm-lock\.yaml|yarn\.lock)$/.test(path),
    ),
  );
  const paths = entries.map(({ path }) => path);
  const found =
    setup === undefined
      ? detectSetup({ paths, text: (path) => texts.get(path) })
      : { command: setup, env: {} };
  if (!found) return undefined;

  const { command, env } = found;
  const named = await namedInputs(repository, tree, entries, setup ?? '', texts);
  const settings = entries.filter(
    ({ path }) => SETTINGS.test(path) || parentsOf(path).some(isPackages),
  );
  const prelude = setup === undefined ? undefined : virtualenvFor(setup);
  const ownPackages = [...texts].filter(
    ([path]) => /(^|\/)package\.json$/.test(path) && !/(^|\/)(node_modules|fixtures)\//.test(path),
  );
  return {
    command: command.replace(
      /\{ command -v \w+ >\/dev\/null \|\| .*?; \}; \} && (?!npm install --global)/g,
      '',
    ),
    script: prelude ? `${prelude} || exit\n${command}` : command,
    detected: setup === undefined,
    env,
    inputs: [
      ...[...manifests, ...settings, ...named.entries].map(
        ({ path, mode, oid }) => `${mode} ${oid} ${path}`,
      ),
      ...pythonModules(paths),
    ],
    builds:
      named.scripts.some((script) => BUILDS.test(script)) ||
      ownPackages.some(([, text]) => hasInstallScript(text)),
  };
}

export function isManifest(path: string): boolean {
  return MANIFEST.test(path) || LOCK_FILE.test(path) || REQUIREMENTS.test(path);
}

async function readTexts(
  repository: Repository,
  entries: TreeEntry[],
): Promise<Map<string, string>> {
  const files = entries.filter(({ mode }) => mode === MODES.file || mode === MODES.executable);
  const contents = await repository.read(files.map(({ oid }) => oid));
  return new Map(files.map(({ path }, index) => [path, String(contents[index])]));
}

/** An editable install lists the top-level modules, and would not find one that is added later. */
function pythonModules(paths: string[]): string[] {
  const projects = paths.filter((path) => /(^|\/)(pyproject\.toml|setup\.py)$/.test(path));
  return projects.flatMap((manifest) => {
    const prefix = manifest.slice(0, manifest.lastIndexOf('/') + 1);
    const sources = paths.filter((path) => path.startsWith(prefix) && path.endsWith('.py'));
    const names = sources.map((path) => path.slice(prefix.length).split('/', 1)[0] ?? '');
    return unique(names)
      .filter((name) => !/^(tests?$|test_|conftest)/.test(name))
      .map((name) => prefix + name);
  });
}

function wordsOf(text: string): string[] {
  const quoted = Array.from(
    text.matchAll(/"([^"\n]+)"|'([^'\n]+)'/g),
    (match) => match[1] ?? match[2] ?? '',
  );
  // What is in brackets names extras, as in `.[tests]`.
  const bare = text.replace(/\[[\w,-]*\]/g, '').split(/[^\p{L}\p{N}_./@+-]+/u);
  return unique([...quoted, ...bare]).filter(Boolean);
}

/** What the command names, what the scripts that it names do, and local packages in manifests. */
async function namedInputs(
  repository: Repository,
  tree: TreeId,
  entries: TreeEntry[],
  setup: string,
  manifests: Map<string, string>,
): Promise<{ entries: TreeEntry[]; scripts: string[] }> {
  const named = new Map<string, TreeEntry>();
  const add = async (folder: string, word: string, wholeProject = false): Promise<void> => {
    const path = posix.join(folder, word).replace(/\/$/, '');
    const end =
      path === '.'
        ? { path, entry: { path, mode: MODES.folder, oid: tree } }
        : await descend(repository, tree, path);
    if (!end.entry || end.path !== path) return;
    // `cd web` names a project, whose manifests count already. A copy of one is found afterwards.
    const isProject =
      isFolder(end.entry) &&
      (path === '.' || [...(await repository.children(end.entry.oid)).keys()].some(isManifest));
    if (wholeProject || !isProject) named.set(path, { ...end.entry, path });
  };

  const words = wordsOf(setup);
  for (const word of words) await add('.', word);
  // After a `cd`, a file is named by the end of its path.
  const endings = /\bcd\s/.test(setup) ? words.map((word) => `/${posix.normalize(word)}`) : [];
  for (const entry of entries) {
    if (endings.some((ending) => entry.path.endsWith(ending))) named.set(entry.path, entry);
  }
  const scripts = await readTexts(
    repository,
    [...named.values()].filter(({ path }) => SCRIPT.test(path)),
  );
  const requirements = [...manifests].filter(([path]) => REQUIREMENTS.test(path));
  for (const [path, text] of [...scripts, ...requirements]) {
    for (const word of wordsOf(text.replace(/^\s*#.*/gm, ''))) {
      for (const folder of unique(['.', posix.dirname(path)])) await add(folder, word);
    }
  }
  for (const [path, text] of manifests) {
    if (!path.endsWith('package.json')) continue;
    for (const [, target = ''] of text.matchAll(/"file:([^"]+)"/g))
      await add(posix.dirname(path), target, true);
  }
  return { entries: [...named.values()], scripts: [setup, ...scripts.values()] };
}
