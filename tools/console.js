// Builds the web console into dist/console with Vite, unless it is up to date.
const fs = require('node:fs');
const path = require('node:path');

const root = path.join(__dirname, '..');
const output = path.join(root, 'dist', 'console');
/** The modification time of each file that the last build read. */
const stamp = path.join(output, '.inputs.json');
const config = 'apps/console/vite.config.mjs';

function modified(file) {
  return fs.statSync(path.join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function consoleIsStale() {
  if (!fs.existsSync(stamp)) return true;
  const inputs = Object.entries(JSON.parse(fs.readFileSync(stamp, 'utf8')));
  return inputs.some(([file, time]) => modified(file) !== time);
}

/** Renamed into place, since a gateway may be serving it, and another start building it too. */
function put(file, content) {
  const draft = path.join(root, 'dist', `console.${process.pid}`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(draft, content);
  fs.renameSync(draft, file);
}

/** The lock file stands for the packages. Of a library, only what reached the bundle counts. */
function inputsOf(files) {
  const own = fs
    .readdirSync(path.join(root, 'apps/console/src'), { recursive: true })
    .map((file) => path.join('apps/console/src', file));
  const bundled = files
    .flatMap((file) => file.moduleIds ?? [])
    .map((id) => path.relative(root, id))
    .filter((file) => file.startsWith('libs'));
  const inputs = ['package-lock.json', config, 'apps/console/index.html', ...own, ...bundled];
  return Object.fromEntries(inputs.map((file) => [file, modified(file)]));
}

async function buildConsole() {
  // Under NODE_ENV=test or development, Vite would bundle React's slow development build.
  process.env.NODE_ENV = 'production';
  const { build, mergeConfig } = await import('vite');
  const { default: settings } = await import(path.join(root, config));
  const inMemory = { configFile: false, logLevel: 'error', build: { write: false } };
  const { output: files } = await build(mergeConfig(settings, inMemory));
  const isPage = ({ fileName }) => Number(fileName === 'index.html');
  // The page goes last, so that it never names an asset that is not there yet.
  for (const file of files.toSorted((a, b) => isPage(a) - isPage(b))) {
    put(path.join(output, file.fileName), file.code ?? file.source);
  }
  for (const name of fs.readdirSync(path.join(output, 'assets'))) {
    if (files.some(({ fileName }) => fileName === `assets/${name}`)) continue;
    fs.rmSync(path.join(output, 'assets', name), { force: true });
  }
  put(stamp, JSON.stringify(inputsOf(files)));
}

module.exports = { consoleIsStale };

if (require.main === module && consoleIsStale()) void buildConsole();
