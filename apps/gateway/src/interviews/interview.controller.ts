import { Body, Controller, Get, Headers, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import {
  answerRequest,
  closeRequest,
  deferRequest,
  interviewFilter,
  interviewId,
  interviewRequest,
  type InterviewSummary,
  type InterviewView,
} from '#contracts';
import { parseRequest } from '#service';
import { type Caller, From } from '../auth/caller';
import { pathId } from '../path-id';
import { InterviewService } from './interview.service';

const openHeaders = z.object({ 'idempotency-key': z.string().min(1).max(255).optional() });
/** With `wait=false` a request is only stored, and no model is asked. */
const waitQuery = z.object({ wait: z.stringbool().default(true) });

function idOf(id: string): string {
  return pathId(interviewId, 'interview', id);
}

@Controller('v1/interviews')
export class InterviewController {
  constructor(private readonly interviews: InterviewService) {}

  @Post()
  open(
    @From() caller: Caller,
    @Body() body: unknown,
    @Query() query: unknown,
    @Headers() headers: unknown,
  ): Promise<InterviewView> {
    const key = parseRequest(openHeaders, headers)['idempotency-key'];
    const request = parseRequest(interviewRequest, body);
    return this.turn(caller, query, () => this.interviews.open(caller, request, key));
  }

  @Get()
  list(
    @From() caller: Caller,
    @Query() query: unknown,
  ): Promise<{ interviews: InterviewSummary[] }> {
    return this.interviews.list(caller, parseRequest(interviewFilter, query).limit);
  }

  @Get(':id')
  get(@From() caller: Caller, @Param('id') id: string): Promise<InterviewView> {
    return this.interviews.get(caller, idOf(id));
  }

  @Post(':id/answer')
  @HttpCode(200)
  answer(
    @From() caller: Caller,
    @Param('id') id: string,
    @Body() body: unknown,
    @Query() query: unknown,
  ): Promise<InterviewView> {
    const answer = parseRequest(answerRequest, body);
    return this.turn(caller, query, () => this.interviews.act(caller, idOf(id), 'answer', answer));
  }

  @Post(':id/defer')
  @HttpCode(200)
  defer(
    @From() caller: Caller,
    @Param('id') id: string,
    @Body() body: unknown,
    @Query() query: unknown,
  ): Promise<InterviewView> {
    const round = parseRequest(deferRequest, body);
    return this.turn(caller, query, () => this.interviews.act(caller, idOf(id), 'defer', round));
  }

  @Post(':id/continue')
  @HttpCode(200)
  continue(@From() caller: Caller, @Param('id') id: string): Promise<InterviewView> {
    return this.interviews.act(caller, idOf(id), 'continue');
  }

  @Post(':id/seed')
  @HttpCode(200)
  seed(
    @From() caller: Caller,
    @Param('id') id: string,
    @Body() body: unknown,
  ): Promise<InterviewView> {
    return this.interviews.act(caller, idOf(id), 'seed', parseRequest(closeRequest, body));
  }

  @Get(':id/requirements')
  async requirements(
    @From() caller: Caller,
    @Param('id') id: string,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const markdown = await this.interviews.requirements(caller, idOf(id));
    await reply
      .type('text/markdown; charset=utf-8')
      .header('x-content-type-options', 'nosniff')
      .send(markdown);
  }

  private async turn(
    caller: Caller,
    query: unknown,
    store: () => Promise<InterviewView>,
  ): Promise<InterviewView> {
    const { wait } = parseRequest(waitQuery, query);
    const stored = await store();
    return wait ? this.interviews.goOn(caller, stored) : stored;
  }
}
