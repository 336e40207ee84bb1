import { quote } from 'shell-quote';
import { unique } from '#common';
import { nodeRecipe } from './node';
import { need, type Project, type Recipe } from './project';
import { pythonRecipe } from './python';

const PROJECT_FILE =
  /^(package\.json|pyproject\.toml|setup\.py|requirements\.txt|go\.mod|Cargo\.toml)$/;
const NOT_THE_PRODUCT =
  /^([._].*|docs?|examples?|samples?|tests?|fixtures|testdata|templates?|vendor|third_party|node_modules)$/;

function goRecipe({ paths, text }: Project): Recipe | undefined {
  if (paths.includes('vendor/modules.txt')) return undefined;
  if (paths.includes('go.work')) return { steps: [need('go'), 'go mod download'] };
  if (!/^\s*require\b/m.test(text('go.mod') ?? '')) return undefined;
  // With this flag, go completes a stale go.sum from its cache.
  return { steps: [need('go'), 'go mod download all'], env: { GOFLAGS: '-mod=mod' } };
}

function cargoRecipe({ paths, text }: Project): Recipe | undefined {
  const listsCrates = /^\s*\[.*dependencies(\..*\]|\]\s*(#.*\s+)*[^#[\s])/m;
  const wanted = paths.some(
    (path) => path.endsWith('Cargo.toml') && listsCrates.test(text(path) ?? ''),
  );
  return wanted && paths.includes('Cargo.toml')
    ? { steps: [need('cargo'), 'cargo fetch'] }
    : undefined;
}

function recipesOf(project: Project): Recipe[] {
  return [nodeRecipe, pythonRecipe, goRecipe, cargoRecipe].flatMap((find) => find(project) ?? []);
}

function inFolder({ paths, text }: Project, folder: string): Project {
  return {
    paths: paths.flatMap((path) =>
      path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : [],
    ),
    text: (path) => text(`${folder}/${path}`),
  };
}

/** Where the root is no project, the folders right under it may be, as `api/` and `web/`. */
function subprojects({ paths }: Project): string[] {
  if (paths.some((path) => PROJECT_FILE.test(path))) return [];
  const folders = paths.flatMap((path) => {
    const slash = path.indexOf('/');
    return PROJECT_FILE.test(path.slice(slash + 1)) ? path.slice(0, slash) : [];
  });
  return unique(folders).filter((folder) => !NOT_THE_PRODUCT.test(folder));
}

/** The command that installs a tree's dependencies, or nothing when it has none. */
export function detectSetup(
  project: Project,
): { command: string; env: Record<string, string> } | undefined {
  const nested = subprojects(project).flatMap((folder) =>
    recipesOf(inFolder(project, folder)).map(({ steps, env }) => ({
      steps: [`(cd ${quote([`./${folder}`])} && ${steps.join(' && ')})`],
      env,
    })),
  );
  const recipes = [...recipesOf(project), ...nested];
  if (recipes.length === 0) return undefined;
  return {
    command: recipes.flatMap(({ steps }) => steps).join(' && '),
    env: Object.fromEntries(recipes.flatMap(({ env }) => Object.entries(env ?? {}))),
  };
}
