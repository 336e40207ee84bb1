import { Controller } from '@nestjs/common';
import { GetSeed, type InputOf, type OutputOf, StoreSeed } from '#contracts';
import { Answers } from '#service';
import { SeedRepository } from './seed.repository';

@Controller()
export class SeedController {
  constructor(private readonly seeds: SeedRepository) {}

  @Answers(StoreSeed)
  async store(seed: InputOf<typeof StoreSeed>): Promise<OutputOf<typeof StoreSeed>> {
    await this.seeds.create(seed);
    return {};
  }

  @Answers(GetSeed)
  get(key: InputOf<typeof GetSeed>): Promise<OutputOf<typeof GetSeed>> {
    return this.seeds.findOrFail(key);
  }
}
