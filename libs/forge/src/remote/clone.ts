import { Refusal, resolveSubmoduleUrl } from '#common';
import type { Cloned, CloneOrder } from '#contracts';
import { configIn, type ContentSource, formatOf, gatherContent, Scratch } from '#git';
import type { Access } from '../access';
import { quoted, RemoteRefusal } from '../errors';
import { downloadLfs, lfsUrlOf } from './lfs';
import { Transport } from './transport';

export interface Clone extends Omit<Cloned, 'repository'> {
  scratch: Scratch;
}

async function resolveRef(
  remote: Transport,
  ref: string | undefined,
): Promise<{ commit: string; target?: string }> {
  const [branch, tag] = [`refs/heads/${ref ?? ''}`, `refs/tags/${ref ?? ''}`];
  const named = ref === undefined ? [] : [branch, tag, `${tag}^{}`];
  const { refs, head } = await remote.refs('HEAD', ...named);
  const onBranch = refs.get(branch);
  if (onBranch) return { commit: onBranch, target: ref };
  const isId = /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(ref ?? '');
  const commit = isId ? ref : (refs.get(`${tag}^{}`) ?? refs.get(ref === undefined ? 'HEAD' : tag));
  if (commit) return { commit, target: head };
  const what = ref === undefined ? 'default branch with a commit' : `branch or tag "${ref}"`;
  throw new RemoteRefusal(`${remote.location.href} has no ${what}.`);
}

function sourceOf(
  access: Access,
  scratch: Scratch,
  url: URL,
  room: { bytes: number },
): ContentSource {
  return {
    async submodule({ path, commit, url: written }) {
      // Git leaves it empty too, when .gitmodules does not name it.
      if (written === undefined) return undefined;
      const what = `The URL of the submodule ${quoted(path)},`;
      const remote = new Transport(access, scratch, resolveSubmoduleUrl(url, written), what);
      await remote.fetchAlone(commit);
      return sourceOf(access, scratch, remote.location, room);
    },
    async lfs(pointers, tree) {
      room.bytes -= pointers.reduce((sum, { size }) => sum + size, 0);
      if (room.bytes < 0) {
        throw new Refusal('too-large', "The repository's LFS files are over limits.tree_bytes.");
      }
      const config = await configIn(scratch, tree, '.lfsconfig');
      const server = config.get('lfs.url') ?? config.get('remote.origin.lfsurl') ?? lfsUrlOf(url);
      return downloadLfs(access, server, pointers, scratch.dir);
    },
  };
}

/** Fetches one commit of a remote, with its submodules and LFS files and without history. */
export async function withClone<T>(
  access: Access,
  { url, ref, mostBytes }: Omit<CloneOrder, 'credentials'> & { mostBytes: number },
  use: (clone: Clone) => Promise<T>,
): Promise<T> {
  // The remote's hash function is not known until it has named a commit.
  const { commit, target, location } = await Scratch.within('sha1', async (scratch) => {
    const remote = new Transport(access, scratch, url);
    return { ...(await resolveRef(remote, ref)), location: remote.location };
  });
  return Scratch.within(formatOf(commit), async (scratch) => {
    await new Transport(access, scratch, location.href).fetchAlone(commit);
    const type = await scratch.git.line(['cat-file', '-t', commit]);
    if (type !== 'commit')
      throw new RemoteRefusal(`"${ref ?? 'HEAD'}" is a ${type}, not a commit.`);
    const tree = await scratch.treeOf(commit);
    const source = sourceOf(access, scratch, location, { bytes: mostBytes });
    const { content, missing } = await gatherContent(scratch, [tree], source);
    const warnings = missing.submodules
      .slice(0, 3)
      .map((path) => `The submodule ${quoted(path)} has no URL in .gitmodules, and stays empty.`);
    return use({ scratch, base: { commit, tree, content }, target, warnings });
  });
}
