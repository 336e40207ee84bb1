import { sqlMigration } from '#database';

export const migrations = [
  sqlMigration(
    'ModelGrants1798156800000',
    `CREATE TABLE model_grants (
       token_hash    text PRIMARY KEY,
       tenant        text NOT NULL,
       run_id        text NOT NULL,
       role          text NOT NULL,
       upstream      text NOT NULL,
       model         text NOT NULL,
       expires_at    timestamptz NOT NULL,
       calls         integer NOT NULL DEFAULT 0,
       input_tokens  bigint NOT NULL DEFAULT 0,
       output_tokens bigint NOT NULL DEFAULT 0,
       last_failure  text
     )`,
  ),
];
