import type { ServiceDefinition } from '#service';
import { ArtifactController } from './artifact.controller';
import { ArtifactService } from './artifact.service';
import { migrations } from './migrations';
import { TreeController } from './tree.controller';
import { TreeService } from './tree.service';

export const service: ServiceDefinition = {
  name: 'artifacts',
  migrations,
  blobs: true,
  controllers: [ArtifactController, TreeController],
  providers: [ArtifactService, TreeService],
};
