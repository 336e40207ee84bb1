import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Refusal } from '#common';
import type { Role } from '#contracts';

export interface Caller {
  tenant: string;
  role: Role;
  /** Holds the admin token, and so already has all that the platform has. */
  operator: boolean;
  /** What the audit trail calls it. */
  actor: string;
}

export type AuthenticatedRequest = FastifyRequest & { caller?: Caller };

/** The caller of a route outside /v1. */
export const From = createParamDecorator((_data: unknown, context: ExecutionContext): Caller => {
  const { caller } = context.switchToHttp().getRequest<AuthenticatedRequest>();
  if (!caller) throw new Refusal('unauthorized', 'This route needs a bearer token.');
  return caller;
});

/** The tenant that a request names, which only the operator may have be another than its own. */
export function tenantFor(caller: Caller, named = caller.tenant): string {
  if (named === caller.tenant || caller.operator) return named;
  throw new Refusal('forbidden', 'Only the admin token may name another tenant.');
}
