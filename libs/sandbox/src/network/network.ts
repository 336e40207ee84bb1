import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { createServer } from 'node:http';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { messageOf } from '#common';
import type { SandboxSettings } from '#settings';
import type { Env, NetworkAccess } from '../sandbox';
import { refuse } from './forward';
import { forwardToModel, isModelPath } from './model';

export interface Link {
  socket: string;
  variables: Record<string, string>;
  readOnly: string[];
  close(): void;
}

export class Network {
  constructor(
    readonly settings: SandboxSettings,
    readonly env: Env,
    readonly path: string[],
  ) {}

  async link(access: NetworkAccess, folder: string, origin: string): Promise<Link> {
    const server = createServer((request, response) => {
      const url = new URL(request.url ?? '/', origin);
      if (!access.modelProxyUrl || !isModelPath(url.pathname))
        return refuse(response, 403, 'Not allowed');
      forwardToModel(request, response, url, access.modelProxyUrl).catch((error: unknown) =>
        refuse(response, 502, messageOf(error)),
      );
    });
    const sockets = new Set<Socket>();
    server.on('connection', (socket) => sockets.add(socket));
    const name = `${randomUUID()}.sock`;
    const descriptor = openSync(folder, 'r');
    await once(server.listen(`/proc/self/fd/${descriptor}/${name}`), 'listening');
    const close = (): void => {
      server.close();
      for (const socket of sockets) socket.destroy();
      closeSync(descriptor);
    };
    return { socket: join(folder, name), variables: {}, readOnly: [], close };
  }
}
