import type { Scope, TreeId } from '#git';
import type {
  Command,
  CommandResult,
  NetworkAccess,
  Places,
  RunOptions,
  SandboxProcess,
} from '#sandbox';

export interface LaidFile {
  path: string;
  content: Buffer;
  executable?: boolean;
}

export interface WorkspaceSpec {
  scope: Scope;
  /** The run's base, checked out once and shared by its workspaces. */
  base: TreeId;
  /** What the workspace shows. It is a local or a published tree. */
  tree: TreeId;
  /** Left out of the files and of `.git`, and unchanged in a snapshot. */
  hidden: string[];
  /** Laid over the tree after `setup`, and never part of a cache. */
  files?: LaidFile[];
  /** The Seed's `setup`. It is detected from the tree when absent. */
  setup?: string;
  /** With `continue`, a failed `setup` gives a workspace without dependencies. */
  onSetupFailure?: 'throw' | 'continue';
  /** False for `--no-sandbox`. */
  isolated: boolean;
  /** The repository's profile, which has a sandbox of its own. */
  profile?: string;
  signal?: AbortSignal;
}

/** A throwaway copy of a tree with its dependencies. Commands run in it one after another. */
export interface Workspace {
  /** Equal for workspaces that share one run of `setup`. */
  readonly dependenciesId?: string;
  /** The submodules whose changes the latest snapshot left out. */
  leftOut?: string[];
  places(network?: NetworkAccess): Places;
  start(command: Command): Promise<SandboxProcess>;
  run(command: Command, options?: RunOptions): Promise<CommandResult>;
  /** Those of the relative paths that do not exist now. */
  missing(paths: string[]): Promise<string[]>;
  /** A regular file's first bytes. No link is followed out of the area. */
  read(area: 'workspace' | 'home', path: string, maxBytes: number): Promise<Buffer | undefined>;
  /** Writes into the private HOME, before any command has run. */
  writeHome(path: string, content: string): Promise<void>;
  /** The workspace as a local tree, without ignored files and installed dependencies. */
  snapshot(): Promise<TreeId>;
  dispose(): Promise<void>;
}

export class SetupFailure extends Error {
  override readonly name = 'SetupFailure';

  constructor(
    readonly command: string,
    readonly result: CommandResult,
  ) {
    super(
      result.stopped === 'timeout'
        ? `setup (${command}) ran out of time`
        : `setup (${command}) exited with ${result.code}`,
    );
  }
}
