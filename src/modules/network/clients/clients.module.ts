import { Module } from '@nestjs/common';
import { CoreModule } from '../core/index.js';
import { ClientTools } from './client.tools.js';
import { KnownClientTools } from './known-client.tools.js';

@Module({
  imports: [CoreModule],
  providers: [ClientTools, KnownClientTools],
})
export class ClientsModule {}
