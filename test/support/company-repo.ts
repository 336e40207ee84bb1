import { execFileSync } from 'node:child_process';
import { commit, git, makeRepo, tempDir, writeFiles } from './temp';

/** Commits a submodule's pointer, without checking it out. */
export function addSubmodule(repo: string, path: string, url: string, from: string) {
  git(repo, 'config', '-f', '.gitmodules', `submodule.${path}.path`, path);
  git(repo, 'config', '-f', '.gitmodules', `submodule.${path}.url`, url);
  git(repo, 'add', '.gitmodules');
  const pointer = `160000,${git(from, 'rev-parse', 'HEAD')},${path}`;
  git(repo, 'update-index', '--add', '--cacheinfo', pointer);
  git(repo, 'commit', '-q', '-m', 'Add a submodule');
}

export const LFS_RULES = { '.gitattributes': '*.csv filter=lfs diff=lfs merge=lfs -text\n' };

export function npmTarball(name: string, source: string) {
  const dir = writeFiles(tempDir(), {
    'package/package.json': JSON.stringify({ name, version: '1.0.0' }),
    'package/index.js': source,
  });
  return execFileSync('tar', ['-czf', '-', 'package'], { cwd: dir });
}

export function moneyRepo() {
  return makeRepo({
    'package.json': JSON.stringify({ name: 'money', version: '1.0.0' }),
    'index.js': 'exports.format = (cents) => `$${(cents / 100).toFixed(2)}`;\n',
  });
}

/** A pnpm workspace. It needs `money` from a submodule, `@acme/tax`, an LFS file and Postgres. */
export function shopRepo(money: string, pricesPointer: string) {
  const repo = makeRepo();
  commit(repo, {
    ...LFS_RULES,
    '.gitignore': 'node_modules\n',
    'package.json': JSON.stringify({ name: 'root', private: true }),
    'pnpm-workspace.yaml': 'packages: [packages/*, vendor/*]\n',
    'data/prices.csv': pricesPointer,
    'packages/shop/package.json': JSON.stringify({
      name: 'shop',
      scripts: { accept: 'node accept.js' },
      dependencies: { money: 'workspace:*', '@acme/tax': '1.0.0' },
    }),
    'packages/shop/sql.js': `const { execFileSync } = require('node:child_process');
module.exports = (query) => execFileSync('psql', [process.env.DATABASE_URL, '-Atc', query]).toString();
`,
    'packages/shop/total.js': "module.exports = () => 'unknown';\n",
    // The table is made anew each time, which fails in a database that was used before.
    'packages/shop/accept.js': `const sql = require('./sql');
sql('CREATE TABLE prices (name text, cents int)');
sql("\\\\copy prices FROM '../../data/prices.csv' CSV");
console.log(process.env.SHOP_NAME + ' owes ' + require('./total')());
`,
  });
  addSubmodule(repo, 'vendor/money', '../money.git', money);
  return repo;
}

export const TOTAL = `const { format } = require('money');
const withTax = require('@acme/tax');
module.exports = () => format(withTax(Number(require('./sql')('SELECT sum(cents) FROM prices'))));
`;
