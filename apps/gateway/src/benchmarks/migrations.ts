import { sqlMigration } from '#database';

export const benchmarkMigration = sqlMigration(
  'CreateBenchmarks1798190000000',
  `CREATE TABLE benchmarks (
     id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
     benchmark text NOT NULL,
     at timestamptz NOT NULL DEFAULT now(),
     result json NOT NULL
   );
   CREATE INDEX ON benchmarks (benchmark, id);`,
);
