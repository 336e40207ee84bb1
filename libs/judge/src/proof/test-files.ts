import { posix } from 'node:path';

const CODE = /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|c|cc|cpp|h|sh|vue|svelte)$/;
const TEST_FOLDER =
  /(^|\/)(tests?|__(tests?|mocks|fixtures|snapshots)__|test[-_]?(data|cases|fixtures|utils?|helpers?|support)|(unit|integration|acceptance|e2e)[-_]?tests?|e2e|cypress)\/|(^|\/)src\/\w+Test\/|^(fixtures|golden|expected)\//i;
/** Folders that hold tests' data under these names, and a product's code just as often. */
const DATA_FOLDER = /(^|\/)(fixtures|snapshots|golden|expected)\//;
const TEST_NAMES = [
  /\.(test|spec|e2e|cy|test-d|e2e-spec)\.([cm]?[jt]sx?|sh|py)$/,
  /^test([-_][^/]*)?\.([cm]?[jt]s|py|sh|rb|c|cc|cpp)$/,
  /[-_]tests?\.([cm]?[jt]s|py|sh|go|rb|rs|c|cc|cpp)$/,
  /^test(utils?|helpers?)\.([cm]?[jt]s|py|sh|h)$/i,
  /^tests\.([cm]?[jt]s|py|sh|rs)$/,
  /_spec\.rb$/,
  /^Test[A-Z]\w*\.(java|kt)$|(Tests?|[a-z]IT)\.(java|kt)$/,
  /\.(bats|feature|snap|ambr|golden|expected)$/,
  /^expected([-_][\w-]+)?\.(txt|out|json|csv|html|xml)$/,
];

/** Whether a path is a test, or a fixture or snapshot of one, going by its name alone. */
export function isTestFile(path: string): boolean {
  return (
    inTestFolder(path) ||
    (!isJavaSource(path) && TEST_NAMES.some((name) => name.test(posix.basename(path))))
  );
}

export function inTestFolder(path: string): boolean {
  if (isJavaSource(path) || /(^|\/)README[^/]*$/i.test(path)) return false;
  if (TEST_FOLDER.test(path)) return true;
  return CODE.test(path) ? /^specs?\//.test(path) : DATA_FOLDER.test(path);
}

/** `check.sh`, `verify_api.py` and `run-tests`, but not `checkout.js` or `validator.py`. */
export function isCheckNamed(path: string): boolean {
  const words = posix
    .basename(path)
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase();
  return /^(run[-_]?)?(check|verify|validate|test)(s|all)?(?![a-z])|[-_.](tests?|checks?)(\.\w+)?$/.test(
    words,
  );
}

function isJavaSource(path: string): boolean {
  return /(^|\/)src\/main\//.test(path) && !/(^|\/)(src\/test|tests)\/.*src\/main\//.test(path);
}
