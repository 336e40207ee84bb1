import type { IncomingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import { Req, RequestMapping, RequestMethod, Res } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import type { FastifyReply } from 'fastify';
import {
  type Api,
  type BodyOf,
  type ParamsOf,
  type QueryOf,
  type ResponseKind,
  type ResponseKindOf,
  type ResponseOf,
  routeAt,
  type RouteKey,
} from '#contracts';
import { Unguarded } from '../auth/auth.guard';
import type { AuthenticatedRequest, Caller } from '../auth/caller';
import { readCall } from './read-call';
import { sendAnswer } from './send-answer';

/** A request that has been admitted and validated. */
export interface Call<Key extends RouteKey> {
  route: Key;
  caller: Api[Key]['role'] extends 'anyone' ? undefined : Caller;
  params: ParamsOf<Key>;
  query: QueryOf<Key>;
  body: BodyOf<Key> extends 'bytes' ? Readable : BodyOf<Key> extends 'raw' ? Buffer : BodyOf<Key>;
  headers: IncomingHttpHeaders;
  idempotencyKey?: string;
}

export type Answer<Key extends RouteKey> = Promise<
  {
    json: ResponseOf<Key>;
    bytes: Readable;
    markdown: string;
    html: string;
    /** Frames of server-sent events, or nothing when none will ever come. */
    events: AsyncIterable<string> | undefined;
  }[ResponseKind & ResponseKindOf<Key>]
>;

export function urlOf(key: RouteKey): string {
  return `/v1${routeAt(key).path.replace(/\{(\w+)\}/g, ':$1')}`;
}

/** Binds a method to a route of the table, or to several that share their HTTP method. */
export function Serves<Key extends RouteKey>(...keys: Key[]) {
  return <Handler extends (call: Call<Key>) => Answer<Key>>(
    target: object,
    name: string,
    descriptor: TypedPropertyDescriptor<Handler>,
  ): void => {
    const handler = descriptor.value;
    const routes = new Map(keys.map((key) => [urlOf(key), routeAt(key)]));
    const [{ method } = { method: 'GET' as const }] = routes.values();
    async function serve(
      this: unknown,
      request: AuthenticatedRequest,
      reply: FastifyReply,
    ): Promise<void> {
      const route = routes.get(request.routeOptions.url ?? '');
      if (!route) throw new Error(`${name} does not serve ${request.url}`);
      const call = (await readCall(route, request)) as Call<Key>;
      await sendAnswer(route, reply, await handler?.call(this, call));
    }
    descriptor.value = serve as unknown as Handler;
    Req()(target, name, 0);
    Res()(target, name, 1);
    for (const decorate of [
      RequestMapping({ path: [...routes.keys()], method: RequestMethod[method] }),
      RouteConfig({ serves: keys }),
      Unguarded(),
    ]) {
      decorate(target, name, descriptor);
    }
  };
}
