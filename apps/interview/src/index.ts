import type { ServiceDefinition } from '#service';
import { migrations } from './migrations';
import { SeedController } from './seed.controller';
import { SeedRepository } from './seed.repository';

export const service: ServiceDefinition = {
  name: 'interview',
  migrations,
  controllers: [SeedController],
  providers: [SeedRepository],
};
