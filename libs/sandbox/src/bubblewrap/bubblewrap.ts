import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SandboxSettings } from '#settings';
import { environmentOf } from '../environment';
import { Network } from '../network/network';
import {
  type Command,
  type Env,
  type Folders,
  type Places,
  type Sandbox,
  SandboxError,
  type SandboxProcess,
} from '../sandbox';
import { removeFolder } from '../state-folder';
import { Supervisor } from '../supervise';
import {
  discoverToolchains,
  homesOf,
  SOURCE_FOLDERS,
  SYSTEM_FOLDERS,
  type Toolchains,
} from '../toolchains/discover';
import { fingerprint } from '../toolchains/fingerprint';
import { prepareEtc } from './etc';
import { launch, type Programs } from './launch';
import { HOME, HOSTNAME, RELAY_SOCKET, RELAY_URL, USER, WORKSPACE } from './layout';
import { folderArguments, viewArguments } from './mounts';

export interface Host {
  settings: SandboxSettings;
  env: Env;
  programs: Programs;
  /** Whether this bubblewrap can limit the size of a tmpfs. */
  sizedTmpfs: boolean;
  stateFolder: string;
  privatePaths: string[];
}

const ISOLATION = [
  ...['--unshare-all', '--unshare-user', '--die-with-parent', '--new-session'],
  ...['--cap-drop', 'ALL', '--uid', `${USER.id}`, '--gid', `${USER.id}`],
  ...['--hostname', HOSTNAME, '--clearenv'],
];
const LOCAL_CONFIGURATION = ['/usr/etc', '/usr/local/etc'];
const NEEDED_CONFIGURATION = ['/usr/local/etc/php', '/usr/etc/services', '/usr/etc/protocols'];

export class Bubblewrap implements Sandbox {
  readonly isolated = true;
  overlays = false;
  private readonly toolchains: Toolchains;
  private readonly supervisor: Supervisor;
  private readonly network: Network;
  private readonly system: string[];
  private readonly shown: string[];
  private readonly hidden: string[];
  private readonly emptyFile: string;

  constructor(private readonly host: Host) {
    const { settings, env, programs, stateFolder } = host;
    this.toolchains = discoverToolchains(env, [programs.socat]);
    this.supervisor = new Supervisor(settings.max_output_mb);
    this.network = new Network(settings, env, this.toolchains.path);
    this.emptyFile = join(stateFolder, 'empty');
    writeFileSync(this.emptyFile, '');

    const size = host.sizedTmpfs ? ['--size', `${settings.max_memory_mb * 1024 * 1024}`] : [];
    this.system = [
      ...['--proc', '/proc', '--dev', '/dev'],
      // The kernel lets root's processes change its settings even without any capability.
      ...['--ro-bind', '/proc/sys', '/proc/sys'],
      ...['/tmp', '/dev/shm'].flatMap((path) => [...size, '--tmpfs', path]),
      ...['--symlink', '/tmp', '/var/tmp'],
      ...prepareEtc(join(stateFolder, 'etc')),
    ];
    this.shown = [...SYSTEM_FOLDERS, ...NEEDED_CONFIGURATION, ...this.toolchains.shown];
    this.hidden = [
      ...SOURCE_FOLDERS,
      ...LOCAL_CONFIGURATION,
      ...homesOf(env),
      ...this.toolchains.hidden,
      ...host.privatePaths,
    ];
  }

  get toolchainId(): string {
    return fingerprint(this.toolchains, this.host.settings.mounts);
  }

  places(): Places {
    return { workspace: WORKSPACE, home: HOME, modelUrl: RELAY_URL };
  }

  async start(folders: Folders, command: Command): Promise<SandboxProcess> {
    const { programs, settings, stateFolder } = this.host;
    if (!this.overlays && [folders.workspace, folders.home].some(({ kind }) => kind !== 'plain')) {
      throw new SandboxError('Overlay folders do not work in this sandbox.');
    }
    const link =
      command.network && (await this.network.link(command.network, stateFolder, RELAY_URL));
    const launchIt = (): ReturnType<typeof launch> => {
      const env = environmentOf(command, {
        home: HOME,
        tmp: '/tmp',
        path: this.toolchains.path,
        variables: {
          USER: USER.name,
          LOGNAME: USER.name,
          SHELL: programs.bash,
          ...this.toolchains.variables,
          ...link?.variables,
        },
      });
      // A toolchain or a mirror that was removed since it was found must not stop every command.
      const found = [...this.shown, ...(link?.readOnly ?? [])].filter((path) => existsSync(path));
      const options = [
        ...ISOLATION,
        ...this.system,
        ...viewArguments({
          shown: [...found, ...settings.mounts, ...(command.readOnly ?? [])],
          hidden: this.hidden,
          emptyFile: this.emptyFile,
        }),
        ...folderArguments(folders.workspace, WORKSPACE),
        ...folderArguments(folders.home, HOME),
        ...(link ? ['--ro-bind', link.socket, RELAY_SOCKET] : []),
        ...['--remount-ro', '/', '--chdir', WORKSPACE],
        ...Object.entries(env).flatMap(([name, value]) => ['--setenv', name, value]),
      ];
      return launch(programs, options, command, settings);
    };
    return this.supervisor.start(command, launchIt, () => link?.close());
  }

  async close(): Promise<void> {
    await this.supervisor.close();
    await removeFolder(this.host.stateFolder);
  }
}
