import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Refusal } from '#common';

export interface Caller {
  tenant: string;
  /** Holds the admin token, and so already has all that the platform has. */
  operator: boolean;
}

export type AuthenticatedRequest = FastifyRequest & { caller?: Caller };

export const From = createParamDecorator((_data: unknown, context: ExecutionContext): Caller => {
  const { caller } = context.switchToHttp().getRequest<AuthenticatedRequest>();
  if (!caller) throw new Refusal('unauthorized', 'This route needs a bearer token.');
  return caller;
});
