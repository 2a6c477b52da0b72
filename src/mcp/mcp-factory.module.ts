import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { Elicitation } from './elicitation.js';
import { McpFactory } from './mcp-factory.js';
import { PromptMethods } from './prompt-methods.js';
import { ToolMethods } from './tool-methods.js';

/** MCP without a transport. */
@Module({
  imports: [ChangesModule],
  providers: [McpFactory, ToolMethods, PromptMethods, Elicitation],
  exports: [McpFactory],
})
export class McpFactoryModule {}
