// Makes a fresh or updated clone ready to run. It uses Node alone, as nothing is installed yet.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { staleSources } = require('./build');

const root = path.join(__dirname, '..');
const PLATFORM_ERROR = 5;
/** No other command pays for a look at the console's sources. */
const SERVING_THE_CONSOLE = ['up', 'open', 'demo', 'serve'];

function step(title, cwd, program, args) {
  if (title) process.stderr.write(`${title}\n`);
  // Standard output is kept for the command's own result, which may be JSON.
  const { status, error } = spawnSync(program, args, { cwd, stdio: ['ignore', 2, 2] });
  if (status !== 0) {
    const cause = error ? `: ${error.message}` : '';
    process.stderr.write(`proofloop: \`${program} ${args.join(' ')}\` failed in ${cwd}${cause}\n`);
    process.exit(PLATFORM_ERROR);
  }
}

/** Installs a folder's locked packages, unless npm has done so since the lock file last changed. */
function install(folder, title) {
  const modified = (file) =>
    fs.statSync(path.join(folder, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (modified('node_modules/.package-lock.json') + 1000 >= modified('package-lock.json')) return;
  step(title, folder, 'npm', ['ci', '--include=dev', '--loglevel=error']);
}

/** The API is of use without the console, so a build that fails stops nothing. */
function buildConsole() {
  if (!require('./console').consoleIsStale()) return;
  const script = path.join(__dirname, 'console.js');
  const { status } = spawnSync(process.execPath, [script], { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.stderr.write('proofloop: the console could not be built.\n');
}

function bootstrap(command) {
  install(root, 'Installing dependencies (first use)…');
  if (SERVING_THE_CONSOLE.includes(command)) buildConsole();
  if (staleSources().length === 0) return;
  const title = fs.existsSync(path.join(root, 'dist')) ? undefined : 'Building…';
  step(title, root, process.execPath, [path.join(__dirname, 'build.js')]);
}

module.exports = { bootstrap, install };
