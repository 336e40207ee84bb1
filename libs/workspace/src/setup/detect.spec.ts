import fc from 'fast-check';
import { detectSetup } from './detect';

const detect = (files) => detectSetup({ paths: Object.keys(files), text: (path) => files[path] });
const node = (more = {}) => JSON.stringify({ dependencies: { a: '1' }, ...more });
const BUILT = '[build-system]\nrequires = []\n[project]\nname = "a"\n';

it.each([
  {},
  { 'package.json': '{"scripts": {"test": "node --test"}, "dependencies": {}}' },
  { 'requirements.txt': '# none\n', 'pyproject.toml': '[tool.ruff]\n', 'test_a.py': '' },
  { 'go.mod': 'module a\n' },
  { 'go.mod': 'require b v1.0.0', 'vendor/modules.txt': '' },
  { 'Cargo.toml': '[package]\n[dependencies]\n# none\n\n[lib]\n' },
  { 'examples/package.json': node(), 'a/b/package.json': node() },
])('finds nothing to install in %j', (files) => expect(detect(files)).toBeUndefined());

it.each([
  [{ 'package.json': node() }, 'npm install --no-package-lock'],
  [{ 'package.json': '{ broken', 'package-lock.json': '' }, 'npm install'],
  [{ 'package.json': node(), 'pnpm-lock.yaml': "lockfileVersion: '6.0'" }, 'pnpm@8'],
  [{ 'package.json': node({ packageManager: 'pnpm@9.1.0+sha1.ab' }) }, 'pnpm@9.1.0;'],
  [{ 'package.json': node(), 'yarn.lock': '' }, 'yarn@1'],
  [{ 'package.json': node(), 'yarn.lock': '__metadata:' }, '@yarnpkg/cli-dist@4'],
  [{ 'requirements/dev.txt': 'six' }, '-r requirements/dev.txt'],
  [{ 'pyproject.toml': `${BUILT}optional-dependencies = {test = [], gpu = []}` }, "-e '.[test]'"],
  [{ 'setup.py': 'from setuptools import setup\nsetup(extras_require={"dev": []})' }, "'.[dev]'"],
  [{ 'pyproject.toml': '[project]\ndependencies = ["six"]' }, 'install -- six; }'],
  [
    {
      'pyproject.toml':
        '[dependency-groups]\ndev = [{include-group = "x"}]\nx = ["a>1", {include-group = "dev"}]',
    },
    '-- a\\>1',
  ],
  [{ 'pyproject.toml': BUILT, 'tests/test_a.py': '' }, 'install -- pytest'],
  [
    { 'pyproject.toml': `${BUILT}[dependency-groups]\ntest = []`, 'uv.lock': '' },
    'uv sync --group test',
  ],
  [
    { 'go.mod': 'require b v1.0.0', 'Cargo.toml': '[dev-dependencies]\na = "1"' },
    'go mod download all && cargo fetch',
  ],
  [{ 'web/package.json': node() }, '(cd ./web && npm install'],
])('installs %j with %s', (files, step) => expect(detect(files)?.script).toContain(step));

it('puts the virtualenv of a subproject on PATH', () => {
  expect(detect({ 'api/requirements.txt': 'six' })?.tools.path).toEqual(['api/.venv/bin']);
});

it('lets no text of package.json into a command', () => {
  const text = fc.oneof(
    fc.jsonValue(),
    fc.string().map((tail) => `pnpm@1.2.3${tail}`),
  );
  const property = fc.property(text, (packageManager) => {
    const script = detect({ 'package.json': node({ packageManager }) })?.script;
    const usual = ['npm@1.2.3', 'pnpm@1.2.3'].map(
      (each) => detect({ 'package.json': node({ packageManager: each }) })?.script,
    );
    expect(usual).toContain(script?.replace(/1\.2\.3\d+/, '1.2.3'));
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});
