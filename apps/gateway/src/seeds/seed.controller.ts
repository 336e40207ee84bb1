import { Body, Controller, Get, Param, Post } from '@nestjs/common';
import { seedId, seedRequest } from '#contracts';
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
}
