import { Injectable } from '@nestjs/common';
import { Refusal } from '#common';
import { holdsRole, type Role } from '#contracts';
import { bearerToken } from '#service';
import type { AuthenticatedRequest, Caller } from './caller';
import { TokenRepository } from './token.repository';

export function requireRole({ role }: Caller, needed: Role): void {
  if (holdsRole(role, needed)) return;
  const who = needed === 'operator' ? "the platform's admin token" : `the role ${needed}`;
  throw new Refusal('forbidden', `This needs ${who}, and the token's role is ${role}.`);
}

@Injectable()
export class Gate {
  constructor(private readonly tokens: TokenRepository) {}

  /** Gives the request its caller, or refuses it. */
  async admit(request: AuthenticatedRequest, needed: Role): Promise<void> {
    const token = bearerToken(request);
    if (!token) throw new Refusal('unauthorized', 'Send a token: "Authorization: Bearer TOKEN".');
    request.caller = await this.tokens.callerOf(token);
    if (!request.caller)
      throw new Refusal('unauthorized', 'The token is not known to this gateway.');
    requireRole(request.caller, needed);
  }
}
