import { sqlMigration } from '#database';

export const findingsMigration = sqlMigration(
  'CreateFindings1798192000000',
  `CREATE TABLE finding_sightings (
     tenant text NOT NULL,
     run_id text NOT NULL,
     id text NOT NULL,
     repository text NOT NULL,
     at timestamptz NOT NULL,
     finding json NOT NULL,
     PRIMARY KEY (tenant, run_id, id)
   );
   CREATE INDEX finding_sightings_latest ON finding_sightings (tenant, id, at DESC);

   CREATE TABLE finding_rulings (
     tenant text NOT NULL,
     id text NOT NULL,
     version integer NOT NULL,
     repository text NOT NULL,
     ruling text NOT NULL,
     hint json NOT NULL,
     PRIMARY KEY (tenant, id, version)
   );`,
);
