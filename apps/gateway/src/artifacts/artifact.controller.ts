import { Controller, Get, Param, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { HttpClient } from '#http';
import { Context, internalClient, sendBody } from '#service';
import { type Caller, From } from '../auth/caller';
import { pathId } from '../path-id';

const idOrPrefix = z.string().regex(/^[0-9a-f]{8,64}$/);

@Controller('v1/artifacts')
export class ArtifactController {
  private readonly artifacts: HttpClient;

  constructor(context: Context) {
    this.artifacts = internalClient(context, 'artifacts');
  }

  @Get(':id')
  async fetch(
    @From() { tenant }: Caller,
    @Param('id') id: string,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const path = `/tenants/${tenant}/artifacts/${pathId(idOrPrefix, 'artifact', id)}`;
    await sendBody(reply, await this.artifacts.stream(path));
  }
}
