import { Module } from '@nestjs/common';
import { HttpModule } from '../../http/http.module.js';
import { McpFactoryModule } from '../mcp-factory.module.js';
import { McpController } from './mcp.controller.js';
import { Views } from './views.js';

/** MCP over HTTP. */
@Module({
  imports: [HttpModule, McpFactoryModule],
  controllers: [McpController],
  providers: [Views],
})
export class McpModule {}
