import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { Elicitation } from './methods/elicitation.js';
import { McpFactory } from './mcp-factory.js';
import { PromptMethods } from './methods/prompt-methods.js';
import { ToolMethods } from './methods/tool-methods.js';

/** MCP without a transport. */
@Module({
  imports: [ChangesModule],
  providers: [McpFactory, ToolMethods, PromptMethods, Elicitation],
  exports: [McpFactory],
})
export class McpFactoryModule {}
