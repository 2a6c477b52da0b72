import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { rpc } from '../mcp/clients.js';
import type { Cli } from '../support/cli.js';

const IMPORTS = `
  import { Controller, forwardRef, Global, Injectable, Module, Scope } from '@nestjs/common';
  import { APP_GUARD, APP_INTERCEPTOR } from '@nestjs/core';
  import { Type } from 'class-transformer';
  import { IsInt, Max, ValidateNested } from 'class-validator';
  import 'reflect-metadata';
  import { Consoles, ControllerArgs, ModuleTag, provideSettings, Readiness, Setting, StepKind, Tool, ToolError } from 'mcp-unifi';
  import type { ConsoleWriter } from 'mcp-unifi';`;

/** A class `Tools` with one read tool. */
export const tools = (tag = 'ups', name = 'ups_status') => `
  @ModuleTag('${tag}') @Injectable() class Tools {
    @Tool({ name: '${name}', effect: 'read', description: 'd' }) status() { return { ok: true }; }
  }`;
export const root = (metadata = 'providers: [Tools]') =>
  `@Module({ ${metadata} }) export default class Root {}`;

export function writeFiles(folder: string, files: Record<string, string>) {
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
}

/** Compiles TypeScript into a plugin's folder, which has no node_modules. */
export function writePlugin(folder: string, source: string, manifest: any = { type: 'module' }) {
  const { outputText } = ts.transpileModule(IMPORTS + source, {
    compilerOptions: {
      target: ts.ScriptTarget.ES2022,
      module: manifest.type === 'module' ? ts.ModuleKind.ES2022 : ts.ModuleKind.CommonJS,
      experimentalDecorators: true,
      emitDecoratorMetadata: true,
    },
  });
  writeFiles(folder, {
    'package.json': JSON.stringify({ main: 'dist/plugin.js', ...manifest }),
    'dist/plugin.js': outputText,
  });
}

/** Makes the calls over stdio, and gives each one's parsed result. */
export async function callOverStdio(cli: Cli, plugins: string, calls: [string, object?][] = []) {
  const running = cli.spawn([], { env: { MCP_TRANSPORT: 'stdio', MCP_UNIFI_PLUGINS: plugins } });
  const requests = calls.map(([name, args], id) =>
    rpc('tools/call', { name, arguments: args }, id),
  );
  running.child.stdin.end(requests.map((request) => JSON.stringify(request)).join('\n'));
  const { code, stdout, stderr } = await running.ended;
  const replies = stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const results = replies
    .sort((a, b) => a.id - b.id)
    .map(({ result }) => JSON.parse(result.content[0].text));
  return { code, stderr, results };
}
