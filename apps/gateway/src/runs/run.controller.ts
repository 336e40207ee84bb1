import { Readable } from 'node:stream';
import { Body, Controller, Get, Headers, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { isRecord, Refusal } from '#common';
import {
  type ExportedCheck,
  GetLineage,
  GetRun,
  ListArtifacts,
  ListRuns,
  type OutputOf,
  runCommand,
  runFilter,
  runId,
  type RunReport,
  runRequest,
} from '#contracts';
import { parseRequest, Questions } from '#service';
import { type Caller, From } from '../auth/caller';
import { pathId } from '../path-id';
import { EventFeed } from './event-feed';
import { RunService } from './run.service';

const startHeaders = z.object({ 'idempotency-key': z.string().min(1).max(255).optional() });
const feedQuery = z.object({
  after: z.coerce.number().pipe(z.int32().min(0)).default(0),
  follow: z.stringbool().default(true),
});

function keyOf({ tenant }: Caller, id: string): { tenant: string; run_id: string } {
  return { tenant, run_id: pathId(runId, 'run', id) };
}

@Controller('v1/runs')
export class RunController {
  constructor(
    private readonly questions: Questions,
    private readonly runs: RunService,
    private readonly feed: EventFeed,
  ) {}

  @Post()
  start(
    @From() caller: Caller,
    @Body() body: unknown,
    @Headers() headers: unknown,
  ): Promise<{ run_id: string }> {
    const key = parseRequest(startHeaders, headers)['idempotency-key'];
    return this.runs.start(caller, parseRequest(runRequest, body), key);
  }

  @Get()
  list(@From() { tenant }: Caller, @Query() query: unknown): Promise<OutputOf<typeof ListRuns>> {
    return this.questions.ask(ListRuns, { ...parseRequest(runFilter, query), tenant });
  }

  @Get(':id')
  get(@From() caller: Caller, @Param('id') id: string): Promise<RunReport> {
    return this.runs.get(keyOf(caller, id));
  }

  @Post(':id/:action')
  @HttpCode(200)
  command(
    @From() caller: Caller,
    @Param('id') id: string,
    @Param('action') action: string,
    @Body() body: unknown = {},
  ): Promise<RunReport> {
    const key = keyOf(caller, id);
    const known = z.enum(runCommand.options.map(({ shape }) => shape.action.value));
    if (!isRecord(body)) throw new Refusal('invalid', 'The body must be a JSON object.');
    return this.runs.command(
      key,
      parseRequest(runCommand, { ...body, action: pathId(known, 'action', action) }),
    );
  }

  @Get(':id/lineage')
  lineage(@From() caller: Caller, @Param('id') id: string): Promise<OutputOf<typeof GetLineage>> {
    return this.questions.ask(GetLineage, keyOf(caller, id));
  }

  @Get(':id/artifacts')
  async artifacts(
    @From() caller: Caller,
    @Param('id') id: string,
  ): Promise<OutputOf<typeof ListArtifacts>> {
    const key = keyOf(caller, id);
    await this.questions.ask(GetRun, key);
    return this.questions.ask(ListArtifacts, key);
  }

  @Get(':id/checks')
  checks(@From() caller: Caller, @Param('id') id: string): Promise<{ checks: ExportedCheck[] }> {
    return this.runs.writtenChecks(caller.tenant, keyOf(caller, id).run_id);
  }

  @Get(':id/events')
  async events(
    @From() caller: Caller,
    @Param('id') id: string,
    @Query() query: object,
    @Headers('last-event-id') lastSeen: string | undefined,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { after, follow } = parseRequest(feedQuery, {
      ...query,
      ...(lastSeen && { after: lastSeen }),
    });
    const cursor = { ...keyOf(caller, id), after };
    // An EventSource comes back after every other status, for ever.
    if (await this.feed.isOver(cursor)) return reply.status(204).send();
    const frames = this.feed.frames(cursor, follow);
    await reply
      .type('text/event-stream; charset=utf-8')
      .header('cache-control', 'no-store')
      .send(Readable.from(frames, { objectMode: false }));
  }
}
