import { APP_GUARD } from '@nestjs/core';
import type { ServiceDefinition } from '#service';
import { ArtifactController } from './artifacts/artifact.controller';
import { RepositoryController } from './artifacts/repository.controller';
import { AuthGuard } from './auth/auth.guard';
import { Gate } from './auth/gate';
import { TokenController } from './auth/token.controller';
import { TokenRepository } from './auth/token.repository';
import { BenchmarkController } from './benchmarks/benchmark.controller';
import { BenchmarkRepository } from './benchmarks/benchmark.repository';
import { InterviewController } from './interviews/interview.controller';
import { InterviewService } from './interviews/interview.service';
import { Sponsors } from './interviews/sponsors';
import { LearningController } from './learning/learning.controller';
import { migrations } from './migrations';
import { ReferenceController } from './reference/reference.controller';
import { mountTable } from './routing/mount-table';
import { EventFeed } from './runs/event-feed';
import { RunController } from './runs/run.controller';
import { RunService } from './runs/run.service';
import { SeedController } from './seeds/seed.controller';
import { SeedService } from './seeds/seed.service';
import { SpendController } from './spend/spend.controller';

export const service: ServiceDefinition = {
  name: 'gateway',
  migrations,
  configure: mountTable,
  controllers: [
    ReferenceController,
    TokenController,
    SeedController,
    InterviewController,
    RepositoryController,
    RunController,
    ArtifactController,
    SpendController,
    LearningController,
    BenchmarkController,
  ],
  providers: [
    { provide: APP_GUARD, useClass: AuthGuard },
    Gate,
    TokenRepository,
    SeedService,
    Sponsors,
    InterviewService,
    RunService,
    EventFeed,
    BenchmarkRepository,
  ],
};
