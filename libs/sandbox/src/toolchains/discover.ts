import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { unique } from '#common';
import { pick } from '../environment';
import { findProgram, isFolder, isWithin, lineage, namesIn, pathEntries, realPath } from '../paths';
import type { Env } from '../sandbox';
import { managerOf } from './managers';

/** What commands need from the host in order to run the programs that PATH leads to. */
export interface Toolchains {
  /** Files and folders to show read-only. */
  shown: string[];
  /** Credentials and checkouts that may lie among them. */
  hidden: string[];
  path: string[];
  variables: Record<string, string>;
}

export const SYSTEM_FOLDERS = [
  '/usr',
  '/bin',
  '/sbin',
  '/lib',
  '/lib32',
  '/lib64',
  '/libx32',
  '/nix/store',
];
export const SOURCE_FOLDERS = ['/usr/src', '/usr/local/src'];
export const TOOLS = (
  'node npm pnpm yarn bun deno python python3 uv go cargo rustc java mvn gradle ruby php dotnet ' +
  'cc c++ make cmake'
).split(' ');

/** Folders that hold everybody's files, and so are never a toolchain. */
const SHARED =
  /^\/(?:(?:opt|home|root|srv|mnt|media|tmp|run|var|var\/(?:lib|tmp))|(?:etc|proc|sys|dev|workspace)(?:\/.*)?)?$/;
/** Any of these shows that a whole folder is one installation: conda, venv, JDK, Go, Node. */
const PREFIX_MARKS = ['conda-meta', 'pyvenv.cfg', 'lib/jvm.cfg', 'pkg/tool', 'include/node'];
const PREFIX_PARTS = ['lib', 'lib64', 'libexec', 'include', 'share', 'boot'];
const CREDENTIALS = [
  'etc/npmrc',
  'lib/node_modules/npm/npmrc',
  '.npmrc',
  'pip.conf',
  '.condarc',
  'condarc',
  'credentials',
  'credentials.toml',
];
const VERSION_CHOICES = [
  'PYENV_VERSION',
  'RBENV_VERSION',
  'NODENV_VERSION',
  'RUSTUP_TOOLCHAIN',
  'GOTOOLCHAIN',
];

/** The user's home, as the environment names it and as the account does. */
export function homesOf(env: Env): string[] {
  let account: string | undefined;
  try {
    account = userInfo().homedir;
  } catch {
    // Containers often run under an id that has no account.
  }
  const homes = [env.HOME, account].flatMap((home) => (home && realPath(home)) || []);
  // System accounts have homes such as / and /usr/sbin, which hold nothing of theirs.
  return unique(homes).filter((home) => !/^\/(?:usr\/)?(?:s?bin)?$/.test(home));
}

/** `programs` are shown with what they need, wherever they are. */
export function discoverToolchains(env: Env, programs: string[] = []): Toolchains {
  const finder = new Finder(env);
  const entries = [...pathEntries(env), dirname(process.execPath), '/usr/bin', '/bin'];
  const path = unique(entries).filter((entry) => finder.addPathEntry(entry));
  for (const program of [process.execPath, ...programs]) finder.addOwnProgram(program);

  const { shown, hidden, variables } = finder;
  const rustup = env.RUSTUP_HOME ?? join(env.HOME ?? '/', '.rustup');
  if (findProgram('rustup', path) && isFolder(rustup)) {
    shown.add(rustup);
    variables.RUSTUP_HOME = rustup;
  }
  for (const [name, root] of Object.entries(pick(env, ['JAVA_HOME', 'GOROOT']))) {
    if (finder.addPathEntry(join(root, 'bin'))) variables[name] = root;
  }
  return {
    shown: [...shown].filter((item) => existsSync(item)),
    hidden: [...hidden],
    path: unique([...path, dirname(process.execPath)]),
    variables: { ...variables, ...pick(env, VERSION_CHOICES) },
  };
}

class Finder {
  readonly shown = new Set<string>();
  readonly hidden = new Set<string>();
  readonly variables: Record<string, string> = {};
  private readonly homes: string[];
  private readonly visited = new Map<string, boolean>();

  constructor(private readonly env: Env) {
    this.homes = homesOf(env);
  }

  /** Returns whether the entry may stay on PATH. */
  addPathEntry(entry: string): boolean {
    const folder = realPath(entry);
    if (!folder || !isFolder(folder) || !this.addPrograms(folder)) return false;
    this.shown.add(entry);
    // The distribution's own folders are long, and their links seldom lead out of /usr.
    const names = /^(?:\/usr)?\/s?bin$/.test(folder) ? TOOLS : namesIn(folder);
    for (const name of names) this.addLinkTarget(join(folder, name));
    return true;
  }

  addOwnProgram(program: string): void {
    const file = realPath(program) ?? program;
    this.shown.add(program).add(file);
    this.addPrograms(dirname(file));
    // A wrapper script in a prefix's bin may lead to unpacked packages beside it.
    if (!this.isSystem(file) && basename(dirname(file)) === 'bin') {
      const prefix = dirname(dirname(file));
      if (file !== process.execPath && !this.isPersonal(prefix) && !this.isCheckout(prefix)) {
        this.show(prefix);
      }
    }
  }

  private addLinkTarget(link: string): void {
    const file = realPath(link);
    if (!file || file === link || isFolder(file) || this.isSystem(file)) return;
    const folder = dirname(file);
    if (basename(folder) === 'bin' && this.addPrograms(folder)) return;
    if (!this.checkoutOf(folder) && findProgram(file, [])) this.shown.add(file);
  }

  private addPrograms(folder: string): boolean {
    const added = this.visited.get(folder) ?? this.addInstallation(folder);
    this.visited.set(folder, added);
    return added;
  }

  private addInstallation(folder: string): boolean {
    if (folder.endsWith('/node_modules/.bin') || this.isPersonal(folder)) return false;
    const managed = managerOf(folder, this.env);
    if (managed && !this.isPersonal(managed.root)) {
      for (const part of managed.folders) this.shown.add(part);
      Object.assign(this.variables, managed.variables);
      for (const parent of [
        'versions',
        'versions/node',
        'installs/nodejs',
        'installs/node',
        'installs/python',
      ]) {
        const versions = join(managed.root, parent);
        for (const name of namesIn(versions)) this.hideCredentials(join(versions, name));
      }
      return true;
    }
    const checkout = this.checkoutOf(folder);
    if (checkout) {
      this.hidden.add(checkout);
      return false;
    }
    const prefix = dirname(folder);
    if (this.isSystem(folder)) {
      this.hideCredentials(prefix);
      return true;
    }
    this.show(folder);
    if (!/^s?bin$/.test(basename(folder)) || this.isPersonal(prefix)) return true;
    if (PREFIX_MARKS.some((mark) => existsSync(join(prefix, mark)))) this.show(prefix);
    else for (const part of PREFIX_PARTS) this.show(join(prefix, part));
    this.hideCredentials(prefix);
    // A virtual environment is useless without the interpreter that it was made from.
    this.addLinkTarget(join(folder, 'python'));
    return true;
  }

  private show(folder: string): void {
    this.shown.add(folder);
    this.hideCredentials(folder);
    for (const name of namesIn(folder)) {
      if (this.isCheckout(join(folder, name))) this.hidden.add(join(folder, name));
    }
  }

  private hideCredentials(prefix: string): void {
    for (const name of CREDENTIALS) {
      if (existsSync(join(prefix, name))) this.hidden.add(join(prefix, name));
    }
  }

  private isSystem(path: string): boolean {
    const within = (folder: string): boolean => isWithin(path, folder);
    return SYSTEM_FOLDERS.some(within) && ![...SOURCE_FOLDERS, ...this.homes].some(within);
  }

  private isPersonal(folder: string): boolean {
    return (
      SHARED.test(folder) ||
      SOURCE_FOLDERS.includes(folder) ||
      this.homes.some((home) => isWithin(home, folder) || folder === join(home, '.local'))
    );
  }

  private isCheckout(folder: string): boolean {
    return existsSync(join(folder, '.git'));
  }

  // A home that keeps its dotfiles in git does not make a checkout of all that is in it.
  private checkoutOf(folder: string): string | undefined {
    return lineage(folder).find((above) => !this.homes.includes(above) && this.isCheckout(above));
  }
}
