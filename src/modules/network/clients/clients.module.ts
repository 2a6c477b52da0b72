import { Module } from '@nestjs/common';
import { CoreModule } from '../core/core.module.js';
import { ClientGroupTools } from './client-group.tools.js';
import { ClientTools } from './client.tools.js';
import { KnownClientTools } from './known-client.tools.js';

@Module({
  imports: [CoreModule],
  providers: [ClientTools, KnownClientTools, ClientGroupTools],
})
export class ClientsModule {}
