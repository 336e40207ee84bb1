import { MAX_SEED_REQUEST_BYTES } from '#contracts';
import type { ServiceDefinition } from '#service';
import { ArtifactStore, Bench, Briefs, JobWorker } from '#worker';
import { Examiner } from './checks/examiner';
import { FindingService } from './checks/finding.service';
import { Outlet } from './checks/outlet';
import { PrepareService } from './checks/prepare.service';
import { TrialRunner } from './checks/trial-runner';
import { Dossiers } from './dossier/dossier.service';
import { JudgementService } from './judgement.service';
import { MechanicalService } from './mechanical/mechanical.service';
import { migrations } from './migrations';
import { Cipher } from './vault/cipher';
import { Results } from './vault/results';
import { Vault } from './vault/vault';
import { VaultController } from './vault/vault.controller';
import { VerificationController } from './verification.controller';

export const service: ServiceDefinition = {
  name: 'verification',
  migrations,
  blobs: true,
  bodyLimit: MAX_SEED_REQUEST_BYTES,
  controllers: [VaultController, VerificationController],
  providers: [
    ...[JobWorker, Bench, ArtifactStore, Briefs],
    ...[Cipher, Vault, Results, Dossiers],
    ...[
      TrialRunner,
      Examiner,
      Outlet,
      FindingService,
      PrepareService,
      MechanicalService,
      JudgementService,
    ],
  ],
};
