import { Controller } from '@nestjs/common';
import { GetMeasurement, GetSeed, type InputOf, type OutputOf, StoreSeed } from '#contracts';
import { Answers } from '#service';
import { InterviewRepository } from '../interviews/interview.repository';
import { SeedRepository } from './seed.repository';

@Controller()
export class SeedController {
  constructor(
    private readonly seeds: SeedRepository,
    private readonly interviews: InterviewRepository,
  ) {}

  @Answers(StoreSeed)
  async store(seed: InputOf<typeof StoreSeed>): Promise<OutputOf<typeof StoreSeed>> {
    await this.seeds.create(seed);
    return {};
  }

  @Answers(GetSeed)
  get(key: InputOf<typeof GetSeed>): Promise<OutputOf<typeof GetSeed>> {
    return this.seeds.findOrFail(key);
  }

  @Answers(GetMeasurement)
  async measurement({
    tenant,
    seed_id,
  }: InputOf<typeof GetMeasurement>): Promise<OutputOf<typeof GetMeasurement>> {
    const interview = await this.interviews.findBySeed(tenant, seed_id);
    if (!interview?.closing) return {};
    const { score, forced } = interview.closing;
    return { measured: { interview_id: interview.id, score: score.ambiguity, forced } };
  }
}
