import { sqlMigration } from '#database';

export const migrations = [
  sqlMigration(
    'CreateSeeds1798000002000',
    `CREATE TABLE seeds (
       tenant text NOT NULL,
       id text NOT NULL,
       parent_id text,
       projection json NOT NULL,
       created_at timestamptz NOT NULL DEFAULT now(),
       PRIMARY KEY (tenant, id),
       FOREIGN KEY (tenant, parent_id) REFERENCES seeds
     );`,
  ),
];
