import { Controller } from '@nestjs/common';
import { GetRun, ListArtifacts } from '#contracts';
import type { HttpClient } from '#http';
import { Context, internalClient, Questions } from '#service';
import { type Answer, type Call, Serves } from '../routing/serves';

@Controller()
export class ArtifactController {
  private readonly artifacts: HttpClient;

  constructor(
    context: Context,
    private readonly questions: Questions,
  ) {
    this.artifacts = internalClient(context, 'artifacts');
  }

  @Serves('GET /runs/{id}/artifacts')
  async list({
    caller,
    params,
  }: Call<'GET /runs/{id}/artifacts'>): Answer<'GET /runs/{id}/artifacts'> {
    const key = { tenant: caller.tenant, run_id: params.id };
    await this.questions.ask(GetRun, key);
    return this.questions.ask(ListArtifacts, key);
  }

  @Serves('GET /artifacts/{id}')
  fetch({ caller, params }: Call<'GET /artifacts/{id}'>): Answer<'GET /artifacts/{id}'> {
    return this.artifacts.stream(`/tenants/${caller.tenant}/artifacts/${params.id}`);
  }
}
