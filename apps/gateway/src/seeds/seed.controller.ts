import { Body, Controller, Get, Param, Post } from '@nestjs/common';
import { changeRequest, seedId, seedRequest, type SeedSource } from '#contracts';
import { parseRequest } from '#service';
import { type Caller, From } from '../auth/caller';
import { pathId } from '../path-id';
import { SeedService, type SeedView } from './seed.service';

@Controller('v1/seeds')
export class SeedController {
  constructor(private readonly seeds: SeedService) {}

  @Post()
  create(@From() { tenant }: Caller, @Body() body: unknown): Promise<SeedView> {
    return this.seeds.create(tenant, parseRequest(seedRequest, body));
  }

  @Get(':id')
  get(@From() { tenant }: Caller, @Param('id') id: string): Promise<SeedView> {
    return this.seeds.get(tenant, pathId(seedId, 'Seed', id));
  }

  @Get(':id/source')
  source(@From() { tenant }: Caller, @Param('id') id: string): Promise<SeedSource> {
    return this.seeds.source(tenant, pathId(seedId, 'Seed', id));
  }

  @Post(':id/revisions')
  revise(
    @From() caller: Caller,
    @Param('id') id: string,
    @Body() body: unknown,
  ): Promise<SeedView> {
    return this.seeds.revise(caller, pathId(seedId, 'Seed', id), parseRequest(changeRequest, body));
  }
}
