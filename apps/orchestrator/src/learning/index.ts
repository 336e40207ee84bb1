import { AttemptRepository } from './attempt.repository';
import { MemoryService } from './memory.service';
import { RebuildService } from './rebuild.service';
import { RoutingService } from './routing.service';
import { StatsRepository } from './stats.repository';

export { LearningController } from './learning.controller';

export const learningProviders = [
  AttemptRepository,
  StatsRepository,
  RoutingService,
  MemoryService,
  RebuildService,
];
