import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { Refusal } from '#common';
import { bearerToken, HealthController } from '#service';
import type { AuthenticatedRequest } from './caller';
import { TokenRepository } from './token.repository';

/** Guards every route but the health routes, so that a new one is closed from the start. */
@Injectable()
export class AuthGuard implements CanActivate {
  constructor(private readonly tokens: TokenRepository) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    if (context.getClass() === HealthController) return true;
    const request = context.switchToHttp().getRequest<AuthenticatedRequest>();
    const token = bearerToken(request);
    if (!token) throw new Refusal('unauthorized', 'Send a token: "Authorization: Bearer TOKEN".');
    request.caller = await this.tokens.callerOf(token);
    if (!request.caller)
      throw new Refusal('unauthorized', 'The token is not known to this gateway.');
    return true;
  }
}
