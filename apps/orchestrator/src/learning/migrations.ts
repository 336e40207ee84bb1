import { sqlMigration } from '#database';

export const learningMigrations = [
  sqlMigration(
    'CreateProjections1798191000000',
    `CREATE TABLE projections (name text PRIMARY KEY, format integer NOT NULL);

     CREATE TABLE attempts (
       tenant text NOT NULL,
       run_id text NOT NULL,
       role text NOT NULL,
       criterion text NOT NULL,
       attempt integer NOT NULL,
       version integer NOT NULL,
       job_id text NOT NULL,
       repository text NOT NULL,
       task_type text NOT NULL,
       title text NOT NULL,
       digest text,
       complexity text NOT NULL,
       agent text NOT NULL,
       tier text,
       choice text,
       model text,
       asked_model text,
       state text NOT NULL,
       step text,
       heartbeat_at timestamptz,
       started_at timestamptz NOT NULL,
       submitted_at timestamptz,
       ended_at timestamptz,
       failure_class text,
       error text,
       input_tokens float8 NOT NULL,
       output_tokens float8 NOT NULL,
       cost_usd float8,
       proven integer NOT NULL,
       trial text,
       PRIMARY KEY (tenant, run_id, role, criterion, attempt)
     );
     CREATE INDEX attempts_newest ON attempts (tenant, started_at DESC);
     CREATE INDEX attempts_trials ON attempts (tenant, complexity, ended_at DESC)
       WHERE trial IS NOT NULL AND model IS NOT NULL;

     CREATE FUNCTION keep_as_it_is() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NULL; END $$;
     CREATE TRIGGER attempts_stay_finished BEFORE UPDATE ON attempts FOR EACH ROW
       WHEN (OLD.ended_at IS NOT NULL AND (NEW.ended_at IS NULL
         OR NEW.state IN ('running', 'suspended') OR NEW.heartbeat_at IS NOT NULL))
       EXECUTE FUNCTION keep_as_it_is();

     CREATE TABLE lesson_sightings (
       tenant text NOT NULL,
       run_id text NOT NULL,
       id text NOT NULL,
       day text NOT NULL,
       lineage_id text NOT NULL,
       repository text NOT NULL,
       role text NOT NULL,
       text text NOT NULL,
       PRIMARY KEY (tenant, run_id, id, day)
     );
     CREATE INDEX lesson_sightings_of_repository ON lesson_sightings (tenant, repository, role);

     CREATE TABLE lesson_rulings (
       tenant text NOT NULL,
       id text NOT NULL,
       repository text NOT NULL,
       role text NOT NULL,
       text text NOT NULL,
       ruling text NOT NULL,
       PRIMARY KEY (tenant, id)
     );`,
  ),
];
