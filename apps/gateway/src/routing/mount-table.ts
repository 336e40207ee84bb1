import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyRequest } from 'fastify';
import { allRoutes, DEFAULT_BODY_LIMIT, routeAt, type RouteKey } from '#contracts';
import { Gate } from '../auth/gate';
import { urlOf } from './serves';

/** Gives each route under /v1 its role and limit, and stops a start at which table and code differ. */
export function mountTable(app: NestFastifyApplication): void {
  const fastify = app.getHttpAdapter().getInstance();
  const gate = app.get(Gate);
  const unserved = new Set(allRoutes().map(({ key }) => key));
  fastify.addHook('onRoute', (options) => {
    if (!/^\/v1(\/|$)/.test(options.url)) return;
    const { serves = [] } = (options.config ?? {}) as { serves?: RouteKey[] };
    const key = serves.find((candidate) => urlOf(candidate) === options.url);
    if (!key) throw new Error(`${options.url} is not bound to the route table with @Serves.`);
    unserved.delete(key);
    const { role, body, bodyLimit = DEFAULT_BODY_LIMIT } = routeAt(key);
    options.bodyLimit = bodyLimit;
    // Before the body is read, so that a stranger cannot make the gateway parse one.
    options.onRequest = async (request: FastifyRequest): Promise<void> => {
      if (role !== 'anyone') await gate.admit(request, role);
      if (body === 'raw') request.raw.headers['content-type'] = 'application/octet-stream';
    };
  });
  fastify.addHook('onReady', (done) =>
    done(unserved.size > 0 ? new Error(`Nothing serves ${[...unserved].join(', ')}.`) : undefined),
  );
}
