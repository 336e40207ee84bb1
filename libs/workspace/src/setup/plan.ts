import { unique } from '#common';
import { parentsOf, type Repository, type TreeId } from '#git';
import { isPackages } from '../generated';
import { detectSetup, givenSetup, type Setup } from './detect';
import { isManifest, LOCK_FILE, readTexts } from './manifests';
import { namedInputs } from './named-inputs';
import { hasInstallScript } from './node';

export interface Plan extends Setup {
  detected: boolean;
  /** All of the tree that third-party packages can depend on. */
  inputs: string[];
  /** Whether it is known beforehand to run the project's own build. */
  builds: boolean;
}

const SETTINGS =
  /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs|uv\.toml|\.python-version|rust-toolchain(\.toml)?|\.cargo\/config(\.toml)?|(patches|\.yarn\/(patches|releases|plugins))\/.*)$/;
const BUILDS = /\b(run|exec|npx|make|build|generate|compile|tsc|mvnw?|gradlew?)(\s|$|[;&|)])/;
const TELLS_VERSION = /(pnpm-lock\.yaml|yarn\.lock)$/;
const OWN_PACKAGE = /^(?!(.*\/)?(node_modules|fixtures)\/)(.*\/)?package\.json$/;

export async function planSetup(
  repository: Repository,
  tree: TreeId,
  given?: string,
): Promise<Plan | undefined> {
  if (given?.trim() === '') return undefined;
  const entries = await repository.list(tree);
  const paths = entries.map(({ path }) => path);
  const manifests = entries.filter(({ path }) => isManifest(path));
  const texts = await readTexts(
    repository,
    manifests.filter(({ path }) => !LOCK_FILE.test(path) || TELLS_VERSION.test(path)),
  );
  const setup = given ? givenSetup(given) : detectSetup({ paths, text: (path) => texts.get(path) });
  if (!setup) return undefined;

  const named = await namedInputs(repository, tree, entries, given ?? '', texts);
  const settings = entries.filter(
    ({ path }) => SETTINGS.test(path) || parentsOf(path).some(isPackages),
  );
  const files = [...manifests, ...settings, ...named.entries];
  return {
    ...setup,
    detected: !given,
    inputs: [
      ...files.map(({ path, mode, oid }) => `${mode} ${oid} ${path}`),
      ...pythonModules(paths),
    ],
    builds:
      named.scripts.some((script) => BUILDS.test(script)) ||
      [...texts].some(([path, text]) => OWN_PACKAGE.test(path) && hasInstallScript(text)),
  };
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
