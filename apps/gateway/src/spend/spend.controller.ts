import { Controller } from '@nestjs/common';
import { GetTenantSpend } from '#contracts';
import { Questions } from '#service';
import { tenantFor } from '../auth/caller';
import { type Answer, type Call, Serves } from '../routing/serves';

@Controller()
export class SpendController {
  constructor(private readonly questions: Questions) {}

  @Serves('GET /spend')
  get({ caller, query }: Call<'GET /spend'>): Answer<'GET /spend'> {
    return this.questions.ask(GetTenantSpend, {
      ...query,
      tenant: tenantFor(caller, query.tenant),
    });
  }
}
