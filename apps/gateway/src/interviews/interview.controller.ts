import { Controller } from '@nestjs/common';
import { type Answer, type Call, Serves } from '../routing/serves';
import { InterviewService } from './interview.service';

@Controller()
export class InterviewController {
  constructor(private readonly interviews: InterviewService) {}

  @Serves('POST /interviews')
  async open({
    caller,
    query,
    body,
    idempotencyKey,
  }: Call<'POST /interviews'>): Answer<'POST /interviews'> {
    const stored = await this.interviews.open(caller, body, idempotencyKey);
    return query.wait ? this.interviews.goOn(caller, stored) : stored;
  }

  @Serves('GET /interviews')
  list({ caller, query }: Call<'GET /interviews'>): Answer<'GET /interviews'> {
    return this.interviews.list(caller, query);
  }

  @Serves('GET /interviews/{id}')
  get({ caller, params }: Call<'GET /interviews/{id}'>): Answer<'GET /interviews/{id}'> {
    return this.interviews.get(caller, params.id);
  }

  @Serves('POST /interviews/{id}/answer')
  async answer({
    caller,
    params,
    query,
    body,
  }: Call<'POST /interviews/{id}/answer'>): Answer<'POST /interviews/{id}/answer'> {
    const stored = await this.interviews.act(caller, params.id, 'answer', body);
    return query.wait ? this.interviews.goOn(caller, stored) : stored;
  }

  @Serves('POST /interviews/{id}/defer')
  async defer({
    caller,
    params,
    query,
    body,
  }: Call<'POST /interviews/{id}/defer'>): Answer<'POST /interviews/{id}/defer'> {
    const stored = await this.interviews.act(caller, params.id, 'defer', body);
    return query.wait ? this.interviews.goOn(caller, stored) : stored;
  }

  @Serves('POST /interviews/{id}/continue')
  continue({
    caller,
    params,
  }: Call<'POST /interviews/{id}/continue'>): Answer<'POST /interviews/{id}/continue'> {
    return this.interviews.act(caller, params.id, 'continue');
  }

  @Serves('POST /interviews/{id}/seed')
  seed({
    caller,
    params,
    body,
  }: Call<'POST /interviews/{id}/seed'>): Answer<'POST /interviews/{id}/seed'> {
    return this.interviews.act(caller, params.id, 'seed', body);
  }

  @Serves('GET /interviews/{id}/requirements')
  requirements({
    caller,
    params,
  }: Call<'GET /interviews/{id}/requirements'>): Answer<'GET /interviews/{id}/requirements'> {
    return this.interviews.requirements(caller, params.id);
  }
}
