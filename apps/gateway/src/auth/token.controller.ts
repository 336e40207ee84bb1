import { Controller } from '@nestjs/common';
import { type Answer, type Call, Serves } from '../routing/serves';
import { TokenRepository } from './token.repository';

@Controller()
export class TokenController {
  constructor(private readonly tokens: TokenRepository) {}

  @Serves('GET /me')
  me({ caller: { tenant, role, actor } }: Call<'GET /me'>): Answer<'GET /me'> {
    return Promise.resolve({ tenant, role, actor });
  }

  @Serves('POST /tokens')
  async create({ body: { tenant } }: Call<'POST /tokens'>): Answer<'POST /tokens'> {
    return { token: await this.tokens.create(tenant), tenant };
  }
}
