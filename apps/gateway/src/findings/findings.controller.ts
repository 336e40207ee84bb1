import { Controller } from '@nestjs/common';
import { ListFindings, RuleOnFinding } from '#contracts';
import { Questions } from '#service';
import { type Answer, type Call, Serves } from '../routing/serves';

const RULE = 'POST /findings/{id}/rulings';

@Controller()
export class FindingsController {
  constructor(private readonly questions: Questions) {}

  @Serves('GET /findings')
  list({ caller, query }: Call<'GET /findings'>): Answer<'GET /findings'> {
    return this.questions.ask(ListFindings, { ...query, tenant: caller.tenant });
  }

  @Serves(RULE)
  rule({ caller, params, body }: Call<typeof RULE>): Answer<typeof RULE> {
    const { tenant, actor: by } = caller;
    return this.questions.ask(RuleOnFinding, { ...body, tenant, id: params.id, by });
  }
}
