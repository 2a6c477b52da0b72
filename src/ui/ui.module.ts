import { fastifyStatic } from '@fastify/static';
import { Module, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { PAGE_FOLDER } from './page-files.js';
import { UiController } from './ui.controller.js';

@Module({ controllers: [UiController] })
export class UiModule implements OnModuleInit {
  constructor(private readonly adapterHost: HttpAdapterHost) {}

  onModuleInit(): void {
    // It adds `sendFile` and no route, so that the controller's mark is what opens the files.
    void this.adapterHost.httpAdapter
      .getInstance<FastifyInstance>()
      .register(fastifyStatic, { root: PAGE_FOLDER, serve: false, index: false });
  }
}
