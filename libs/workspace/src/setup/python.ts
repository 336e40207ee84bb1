import { quote } from 'shell-quote';
import { need, parseManifest, type Project, type Recipe, table } from './project';

const FOR_TESTS = ['test', 'tests', 'testing', 'dev'];
const KIND = '(base|common|dev|test|tests|testing)';
const REQUIREMENTS = new RegExp(`^(requirements([-_./]${KIND})?|${KIND}[-_]requirements)\\.txt$`);
const PIP = '.venv/bin/python -m pip install';

export function pythonRecipe(project: Project): Recipe | undefined {
  const { paths, text } = project;
  const pyproject = parseManifest(text('pyproject.toml') ?? '', 'toml');
  const extras = FOR_TESTS.filter(
    (name) => name in table(pyproject, 'project', 'optional-dependencies'),
  );
  const groups = FOR_TESTS.filter((name) => name in table(pyproject, 'dependency-groups'));

  if (paths.includes('uv.lock') && paths.includes('pyproject.toml')) {
    const flags = [
      ...extras.map((name) => `--extra ${name}`),
      ...groups.map((name) => `--group ${name}`),
    ];
    const pytest = usesPytest(project, true) ? ['uv pip install pytest'] : [];
    // `uv run` would otherwise try to install again, where there is no network.
    return {
      prepare: need('uv'),
      path: ['.venv/bin'],
      steps: [['uv sync', ...flags].join(' '), ...pytest],
      env: { UV_NO_SYNC: '1' },
    };
  }

  const steps = [
    ...paths
      .filter((path) => REQUIREMENTS.test(path) && /^\s*[^#\s]/m.test(text(path) ?? ''))
      .map((path) => `${PIP} -r ${path}`),
    ...projectSteps(project, pyproject, extras),
  ];
  const tools = [
    ...groups.flatMap((name) => groupMembers(table(pyproject, 'dependency-groups'), name)),
    ...poetryTools(table(pyproject, 'tool', 'poetry')),
    ...(usesPytest(project, steps.length > 0) ? ['pytest'] : []),
  ];
  if (tools.length > 0) steps.push(`${PIP} -- ${quote(tools)}`);
  if (steps.length === 0) return undefined;
  // A sealed check may call the machine's pytest, which would not see the virtualenv's packages.
  if (!tools.includes('pytest'))
    steps.push(`{ command -v pytest >/dev/null && ${PIP} pytest || true; }`);
  return {
    prepare: need('python3'),
    steps: ['python3 -m venv .venv', ...steps],
    path: ['.venv/bin'],
  };
}

function projectSteps({ paths, text }: Project, pyproject: unknown, extras: string[]): string[] {
  const legacy = `${text('setup.py') ?? ''}\n${text('setup.cfg') ?? ''}`;
  const legacyExtras = legacy.includes('extras_require')
    ? FOR_TESTS.filter((name) => new RegExp(`["']${name}["']\\s*:|\\b${name}\\s*=`).test(legacy))
    : [];
  const all = [...extras, ...legacyExtras];
  const editable = `${PIP} -e ${all.length > 0 ? `'.[${all.join(',')}]'` : '.'}`;
  const isPackage = paths.includes('setup.py') && /setuptools|distutils/.test(legacy);
  if (pyproject === undefined || isPackage || 'build-system' in table(pyproject)) return [editable];
  if (!('project' in table(pyproject))) return [];
  // Without a build system it may be an application, whose layout setuptools would refuse.
  const optional = table(pyproject, 'project', 'optional-dependencies');
  const listed = [table(pyproject, 'project').dependencies, ...extras.map((name) => optional[name])]
    .flat()
    .filter((each) => typeof each === 'string');
  return [`{ ${editable} || ${listed.length > 0 ? `${PIP} -- ${quote(listed)}` : 'true'}; }`];
}

function groupMembers(groups: Record<string, unknown>, name: string): string[] {
  const { [name]: members, ...others } = groups;
  return [members].flat().flatMap((member) => {
    if (typeof member === 'string') return [member];
    const included = table(member)['include-group'];
    return typeof included === 'string' ? groupMembers(others, included) : [];
  });
}

function poetryTools(poetry: Record<string, unknown>): string[] {
  const groups = FOR_TESTS.map((name) => table(poetry, 'group', name, 'dependencies'));
  return [table(poetry, 'dev-dependencies'), ...groups].flatMap(Object.keys);
}

/** Test files alone count only where a virtualenv is made anyway, and would hide the machine's pytest. */
function usesPytest({ paths, text }: Project, byTestFiles: boolean): boolean {
  const configured = ['pyproject.toml', 'setup.cfg', 'tox.ini'].some((path) =>
    text(path)?.includes('pytest'),
  );
  const sign = byTestFiles
    ? /(^|\/)(conftest\.py|pytest\.ini|test_[^/]*\.py|[^/]*_test\.py)$/
    : /^(tests?\/)?(conftest\.py|pytest\.ini)$/;
  return configured || paths.some((path) => sign.test(path));
}

/**
 * What runs before a Seed's command that calls pip without making a virtualenv, so that it never
 * installs into the machine's Python. The machine's packages and its pytest stay usable.
 */
export function virtualenvFor(command: string): string | undefined {
  if (!/\bpip3?\s+install\b/.test(command)) return undefined;
  if (/venv|virtualenv|poetry|pipenv|conda|--user\b|\buv sync\b/.test(command)) return undefined;
  return [
    need('python3'),
    'python3 -m venv --system-site-packages --without-pip .venv',
    `{ ${borrow('pip')} && cp .venv/bin/pip .venv/bin/pip3 || .venv/bin/python -m ensurepip --default-pip; }`,
    `{ ${borrow('pytest')} || true; }`,
  ].join(' && ');
}

/** Gives the virtualenv a program that runs the machine's module. It fails if there is none. */
function borrow(module: string): string {
  const program = `.venv/bin/${module}`;
  return [
    `.venv/bin/python -c 'import importlib.util as u, sys; sys.exit(not u.find_spec("${module}"))'`,
    `printf '%s\\n' '#!/bin/sh' 'exec "\${0%/*}/python" -m ${module} "$@"' >${program}`,
    `chmod +x ${program}`,
  ].join(' && ');
}
