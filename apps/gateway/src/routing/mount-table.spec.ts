import 'reflect-metadata';
import { Controller, Get, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { Dispatcher } from './dispatcher';
import { mountTable } from './mount-table';

@Module({})
class Empty {}

@Controller()
class Undeclared {
  @Get('v1/me')
  get() {
    return {};
  }
}

async function start(...controllers: any[]) {
  const module = { module: Empty, controllers, providers: [{ provide: Dispatcher, useValue: {} }] };
  const app = await NestFactory.create<NestFastifyApplication>(module, new FastifyAdapter(), {
    logger: false,
  });
  mountTable(app);
  await app.init();
  await app.getHttpAdapter().getInstance().ready();
}

test('the gateway does not start with a route that goes round the table', async () => {
  await expect(start(Undeclared)).rejects.toThrow('/v1/me is not bound to the route table');
});

test('or with a declared route that nothing serves', async () => {
  await expect(start()).rejects.toThrow(/Nothing serves .*GET \/me/);
});
