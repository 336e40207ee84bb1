import { Body, Controller, Param, Post, UseGuards } from '@nestjs/common';
import { type Cloned, cloneOrder, type Published, pushOrder } from '#contracts';
import { InternalGuard, parseRequest } from '#service';
import { RemoteService } from './remote.service';

@Controller('internal/tenants/:tenant')
@UseGuards(InternalGuard)
export class RemoteController {
  constructor(private readonly remotes: RemoteService) {}

  @Post('clones')
  clone(@Param('tenant') tenant: string, @Body() body: unknown): Promise<Cloned> {
    return this.remotes.clone(tenant, parseRequest(cloneOrder, body));
  }

  @Post('pushes')
  push(@Param('tenant') tenant: string, @Body() body: unknown): Promise<Published> {
    return this.remotes.push(tenant, parseRequest(pushOrder, body));
  }
}
