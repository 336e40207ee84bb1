import { sqlMigration } from '#database';
import { benchmarkMigration } from './benchmarks/migrations';
import { consoleMigration } from './console/migrations';
import { tenantMigrations } from './tenant-migrations';
import { remoteMigrations } from './remotes/migrations';

export const migrations = [
  sqlMigration(
    'CreateTenants1798000004000',
    `CREATE TABLE tenants (
       id text PRIMARY KEY,
       created_at timestamptz NOT NULL DEFAULT now()
     );
     INSERT INTO tenants (id) VALUES ('default');

     CREATE TABLE tokens (
       hash text PRIMARY KEY,
       tenant text NOT NULL REFERENCES tenants,
       created_at timestamptz NOT NULL DEFAULT now()
     );`,
  ),
  benchmarkMigration,
  ...tenantMigrations,
  consoleMigration,
  ...remoteMigrations,
];
