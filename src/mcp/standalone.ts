import type { INestApplicationContext } from '@nestjs/common';
import { Settings } from '../config/settings.js';
import { Dispatcher } from '../tools/dispatch/dispatcher.js';
import { McpFactory } from './mcp-factory.js';
import { ToolMethods } from './tool-methods.js';

/** The factory for an application without `McpModule`, which would load the web server. */
export function standaloneFactory(app: INestApplicationContext): McpFactory {
  return new McpFactory(new ToolMethods(app.get(Dispatcher), app.get(Settings)));
}
