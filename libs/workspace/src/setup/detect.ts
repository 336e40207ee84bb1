import { quote } from 'shell-quote';
import { unique } from '#common';
import { nodeRecipe } from './node';
import { need, parseManifest, type Project, type Recipe, table } from './project';
import { pythonRecipe, virtualenvFor } from './python';
import type { Tools } from './tools';

const PROJECT_FILE =
  /^(package\.json|pyproject\.toml|setup\.py|requirements\.txt|go\.mod|Cargo\.toml)$/;
const NOT_THE_PRODUCT =
  /^([._].*|docs?|examples?|samples?|tests?|fixtures|testdata|templates?|vendor|third_party|node_modules)$/;

function goRecipe({ paths, text }: Project): Recipe | undefined {
  if (paths.includes('vendor/modules.txt')) return undefined;
  if (paths.includes('go.work')) return { prepare: need('go'), steps: ['go mod download'] };
  if (!/^\s*require\b/m.test(text('go.mod') ?? '')) return undefined;
  // With this flag, go completes a stale go.sum from its cache.
  return { prepare: need('go'), steps: ['go mod download all'], env: { GOFLAGS: '-mod=mod' } };
}

function listsCrates(manifest: unknown): boolean {
  return Object.entries(table(manifest)).some(([key, value]) =>
    key.endsWith('dependencies') ? Object.keys(table(value)).length > 0 : listsCrates(value),
  );
}

function cargoRecipe({ paths, text }: Project): Recipe | undefined {
  if (!paths.includes('Cargo.toml')) return undefined;
  const manifests = paths.filter((path) => path.endsWith('Cargo.toml'));
  const wanted = manifests.some((path) => listsCrates(parseManifest(text(path) ?? '', 'toml')));
  return wanted ? { prepare: need('cargo'), steps: ['cargo fetch'] } : undefined;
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

export interface Setup {
  /** As it is shown to the user. */
  command: string;
  script: string;
  tools: Tools;
}

/** How to install a tree's dependencies, or nothing when it has none. */
export function detectSetup(project: Project): Setup | undefined {
  const nested = subprojects(project).flatMap((folder) =>
    recipesOf(inFolder(project, folder)).map((recipe) => ({
      ...recipe,
      steps: [`(cd ${quote([`./${folder}`])} && ${recipe.steps.join(' && ')})`],
      path: recipe.path?.map((path) => `${folder}/${path}`),
    })),
  );
  const recipes = [...recipesOf(project), ...nested];
  if (recipes.length === 0) return undefined;
  const command = recipes.flatMap(({ steps }) => steps).join(' && ');
  return {
    command,
    script: [...unique(recipes.map(({ prepare }) => prepare)), command].join(' && '),
    tools: {
      env: Object.fromEntries(recipes.flatMap(({ env }) => Object.entries(env ?? {}))),
      path: recipes.flatMap(({ path }) => path ?? []),
    },
  };
}

export function givenSetup(command: string): Setup {
  const prelude = virtualenvFor(command);
  const script = prelude ? `${prelude} || exit\n${command}` : command;
  return { command, script, tools: { env: {}, path: [] } };
}
