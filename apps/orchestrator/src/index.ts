import type { ServiceDefinition } from '#service';
import { Decisions } from './decisions';
import { FindingsController } from './findings/findings.controller';
import { FindingsService } from './findings/findings.service';
import { JobController } from './job.controller';
import { JobRepository } from './job.repository';
import { JobService } from './job.service';
import { LearningController, learningProviders } from './learning';
import { migrations } from './migrations';
import { NoticeController } from './notices';
import { Outbox } from './outbox';
import { QueueMetrics } from './queue-metrics';
import { RunController } from './run.controller';
import { RunRepository } from './run.repository';
import { RunService } from './run.service';
import { Sweeper } from './sweeper';

export const service: ServiceDefinition = {
  name: 'orchestrator',
  migrations,
  controllers: [
    FindingsController,
    RunController,
    NoticeController,
    JobController,
    LearningController,
  ],
  providers: [
    Decisions,
    RunService,
    FindingsService,
    RunRepository,
    JobService,
    JobRepository,
    Outbox,
    Sweeper,
    QueueMetrics,
    ...learningProviders,
  ],
};
