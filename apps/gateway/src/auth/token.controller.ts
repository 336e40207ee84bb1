import { Body, Controller, Post } from '@nestjs/common';
import { z } from 'zod';
import { Refusal } from '#common';
import { tenantId } from '#contracts';
import { parseRequest } from '#service';
import { type Caller, From } from './caller';
import { TokenRepository } from './token.repository';

const tokenRequest = z.strictObject({ tenant: tenantId });

@Controller('v1/tokens')
export class TokenController {
  constructor(private readonly tokens: TokenRepository) {}

  @Post()
  async create(
    @From() caller: Caller,
    @Body() body: unknown,
  ): Promise<{ token: string; tenant: string }> {
    if (!caller.operator) throw new Refusal('forbidden', 'Only the admin token can create tokens.');
    const { tenant } = parseRequest(tokenRequest, body);
    return { token: await this.tokens.create(tenant), tenant };
  }
}
