import { sqlMigration } from '#database';

// Every `box` is encrypted with the vault key, and every `key` is a keyed hash.
export const migrations = [
  sqlMigration(
    'CreateVault1798000005000',
    `CREATE TABLE sealed_seeds (
       tenant text NOT NULL,
       id text NOT NULL,
       box bytea NOT NULL,
       PRIMARY KEY (tenant, id)
     );

     CREATE TABLE written_checks (
       tenant text NOT NULL,
       run_id text NOT NULL,
       criterion text NOT NULL,
       revision integer NOT NULL,
       box bytea NOT NULL,
       PRIMARY KEY (tenant, run_id, criterion, revision)
     );

     CREATE TABLE flaky_checks (
       tenant text NOT NULL,
       run_id text NOT NULL,
       key text NOT NULL,
       PRIMARY KEY (tenant, run_id, key)
     );

     CREATE TABLE results (
       tenant text NOT NULL,
       key text NOT NULL,
       only_for_run text,
       box bytea NOT NULL,
       created_at timestamptz NOT NULL DEFAULT now(),
       PRIMARY KEY (tenant, key)
     );
     CREATE INDEX results_by_age ON results (created_at);`,
  ),
];
