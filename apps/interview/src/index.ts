import type { ServiceDefinition } from '#service';
import { AgentRunner, ArtifactStore, Bench, JobWorker, ModelBroker, Oracle } from '#worker';
import { EvolutionService } from './evolution/evolution.service';
import { AutoInterview } from './interviews/auto-interview';
import { InterviewController } from './interviews/interview.controller';
import { InterviewRepository } from './interviews/interview.repository';
import { InterviewService } from './interviews/interview.service';
import { Interviewer } from './interviews/interviewer';
import { migrations } from './migrations';
import { RevisionController } from './seeds/revision.controller';
import { PlanningService } from './planning/planning.service';
import { SeedController } from './seeds/seed.controller';
import { SeedRepository } from './seeds/seed.repository';
import { SeedStore } from './seeds/seed.store';

export const service: ServiceDefinition = {
  name: 'interview',
  migrations,
  blobs: true,
  controllers: [InterviewController, RevisionController, SeedController],
  providers: [
    ...[JobWorker, Bench, ModelBroker, AgentRunner, Oracle, ArtifactStore],
    ...[PlanningService, EvolutionService],
    ...[SeedRepository, SeedStore],
    ...[InterviewRepository, Interviewer, InterviewService, AutoInterview],
  ],
};
