import { Injectable } from '@nestjs/common';
import type { BenchmarkResult, StoredBenchmark } from '#contracts';
import { Database } from '#database';

interface Row {
  id: string;
  at: Date;
  result: BenchmarkResult;
}

function stored({ id, at, result }: Row): StoredBenchmark {
  return { id, at: at.toISOString(), ...result };
}

@Injectable()
export class BenchmarkRepository {
  constructor(private readonly database: Database) {}

  async add(result: BenchmarkResult): Promise<StoredBenchmark> {
    const [row] = await this.database.rows<Row>(
      'INSERT INTO benchmarks (benchmark, result) VALUES ($1, $2) RETURNING id, at, result',
      [result.benchmark, JSON.stringify(result)],
    );
    if (!row) throw new Error('The result was not stored.');
    return stored(row);
  }

  async list(limit: number, before?: string, benchmark?: string): Promise<StoredBenchmark[]> {
    const rows = await this.database.rows<Row>(
      `SELECT id, at, result FROM benchmarks
       WHERE ($2::bigint IS NULL OR id < $2) AND ($3::text IS NULL OR benchmark = $3)
       ORDER BY id DESC LIMIT $1`,
      [limit, before ?? null, benchmark ?? null],
    );
    return rows.map(stored);
  }

  async latestOfEach(): Promise<StoredBenchmark[]> {
    const rows = await this.database.rows<Row>(
      'SELECT DISTINCT ON (benchmark) id, at, result FROM benchmarks ORDER BY benchmark, id DESC',
    );
    return rows.map(stored);
  }
}
