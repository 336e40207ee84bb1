import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { allRoutes, DEFAULT_BODY_LIMIT, routeAt, type RouteKey } from '#contracts';
import { Dispatcher } from './dispatcher';
import { type Mounted, urlOf } from './serves';

/** Gives each route under /v1 its role and limit, and stops a start at which table and code differ. */
export function mountTable(app: NestFastifyApplication): void {
  const fastify = app.getHttpAdapter().getInstance();
  const dispatcher = app.get(Dispatcher);
  const unserved = new Set(allRoutes().map(({ key }) => key));
  fastify.addHook('onRoute', (options) => {
    if (!/^\/v1(\/|$)/.test(options.url)) return;
    const { serves = [] } = (options.config ?? {}) as { serves?: RouteKey[] };
    const key = serves.find((candidate) => urlOf(candidate) === options.url);
    if (!key) throw new Error(`${options.url} is not bound to the route table with @Serves.`);
    unserved.delete(key);
    const route = routeAt(key);
    const mounted: Mounted = { route, dispatcher };
    options.config = { ...options.config, mounted };
    options.bodyLimit = route.bodyLimit ?? DEFAULT_BODY_LIMIT;
    options.onRequest = (request: FastifyRequest) => dispatcher.admit(route, request);
    options.onSend = async (request: FastifyRequest, reply: FastifyReply, payload: unknown) => {
      await dispatcher.audit(route, request, reply.statusCode);
      return payload;
    };
  });
  fastify.addHook('onReady', (done) =>
    done(unserved.size > 0 ? new Error(`Nothing serves ${[...unserved].join(', ')}.`) : undefined),
  );
}
