import { Controller, Get, Query } from '@nestjs/common';
import { Refusal } from '#common';
import { GetTenantSpend, spendQuery, type TenantSpend } from '#contracts';
import { parseRequest, Questions } from '#service';
import { type Caller, From } from '../auth/caller';

@Controller('v1/spend')
export class SpendController {
  constructor(private readonly questions: Questions) {}

  @Get()
  get(@From() caller: Caller, @Query() query: unknown): Promise<TenantSpend> {
    const { tenant = caller.tenant, month } = parseRequest(spendQuery, query);
    if (tenant !== caller.tenant && !caller.operator) {
      throw new Refusal('forbidden', "Only the admin token may read another tenant's spend.");
    }
    return this.questions.ask(GetTenantSpend, { tenant, month });
  }
}
