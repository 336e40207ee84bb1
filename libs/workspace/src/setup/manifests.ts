import { MODES, type Repository, type TreeEntry } from '#git';

export const LOCK_FILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb?|go\.(work\.)?sum|(yarn|uv|poetry|pdm|Pipfile|Cargo|Gemfile|composer)\.lock)$/;
const MANIFEST =
  /(^|\/)(package\.json|pnpm-workspace\.yaml|pyproject\.toml|setup\.(py|cfg)|tox\.ini|Pipfile|go\.(mod|work)|Cargo\.toml|Gemfile|composer\.json|pom\.xml|[^/]*\.gradle(\.kts)?)$/;
export const REQUIREMENTS =
  /(^|\/)([^/]*(requirements|constraints)[^/]*|requirements\/[^/]*)\.(txt|in)$/;

export function isManifest(path: string): boolean {
  return MANIFEST.test(path) || LOCK_FILE.test(path) || REQUIREMENTS.test(path);
}

export async function readTexts(
  repository: Repository,
  entries: TreeEntry[],
): Promise<Map<string, string>> {
  const files = entries.filter(({ mode }) => mode === MODES.file || mode === MODES.executable);
  const contents = await repository.read(files.map(({ oid }) => oid));
  return new Map(files.map(({ path }, index) => [path, String(contents[index])]));
}
