import { APP_GUARD } from '@nestjs/core';
import { MAX_SEED_REQUEST_BYTES } from '#contracts';
import type { ServiceDefinition } from '#service';
import { ArtifactController } from './artifacts/artifact.controller';
import { RepositoryController } from './artifacts/repository.controller';
import { AuthGuard } from './auth/auth.guard';
import { TokenController } from './auth/token.controller';
import { TokenRepository } from './auth/token.repository';
import { InterviewController } from './interviews/interview.controller';
import { InterviewService } from './interviews/interview.service';
import { Sponsors } from './interviews/sponsors';
import { migrations } from './migrations';
import { EventFeed } from './runs/event-feed';
import { RunController } from './runs/run.controller';
import { RunService } from './runs/run.service';
import { SeedController } from './seeds/seed.controller';
import { SeedService } from './seeds/seed.service';
import { SpendController } from './spend/spend.controller';

export const service: ServiceDefinition = {
  name: 'gateway',
  migrations,
  bodyLimit: MAX_SEED_REQUEST_BYTES,
  controllers: [
    TokenController,
    SeedController,
    InterviewController,
    RepositoryController,
    RunController,
    ArtifactController,
    SpendController,
  ],
  providers: [
    { provide: APP_GUARD, useClass: AuthGuard },
    TokenRepository,
    SeedService,
    Sponsors,
    InterviewService,
    RunService,
    EventFeed,
  ],
};
