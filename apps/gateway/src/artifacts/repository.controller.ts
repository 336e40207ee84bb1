import { Readable } from 'node:stream';
import { Body, Controller, Get, Param, Put, Query } from '@nestjs/common';
import { Refusal } from '#common';
import { ListTrees, type OutputOf, repositoryKey, treeUpload } from '#contracts';
import type { HttpClient } from '#http';
import { Context, internalClient, parseRequest, Questions } from '#service';
import { type Caller, From } from '../auth/caller';
import { pathId } from '../path-id';

@Controller('v1/repositories/:repository/trees')
export class RepositoryController {
  private readonly artifacts: HttpClient;

  constructor(
    context: Context,
    private readonly questions: Questions,
  ) {
    this.artifacts = internalClient(context, 'artifacts');
  }

  @Get()
  list(
    @From() { tenant }: Caller,
    @Param('repository') key: string,
  ): Promise<OutputOf<typeof ListTrees>> {
    return this.questions.ask(ListTrees, {
      tenant,
      repository: pathId(repositoryKey, 'repository', key),
    });
  }

  @Put(':tree')
  upload(
    @From() { tenant }: Caller,
    @Param() path: object,
    @Query('parent') parent: unknown,
    @Body() pack: unknown,
  ): Promise<object> {
    const upload = parseRequest(treeUpload, { ...path, ...(parent !== undefined && { parent }) });
    if (!(pack instanceof Readable)) {
      throw new Refusal('invalid', 'Send a git pack, as application/octet-stream.');
    }
    const query = new URLSearchParams(upload).toString();
    return this.artifacts.json(`/tenants/${tenant}/trees?${query}`, { method: 'PUT', body: pack });
  }
}
