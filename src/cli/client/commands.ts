import { type Command, Option } from 'commander';
import { collect, jsonOption, portOption } from '../options.js';
import type { CallOptions } from './call-arguments.js';
import type { ClientOptions } from './server-client.js';

/** The commands that talk to a running server. */
export function addClientCommands(program: Command): void {
  const command = (usage: string, description: string): Command =>
    withServerOptions(program.command(usage).description(description));

  command('status', 'show the modules, tools and controllers that your token reaches').action(
    async (options: ClientOptions) => (await import('./status.js')).status(options),
  );

  command('test', 'check a running server, your token, MCP and each controller').action(
    async (options: ClientOptions) => (await import('./test-server.js')).testServer(options),
  );

  command('call <tool>', 'call a tool on a running server')
    .option('--arg <name=value>', 'an argument; may be repeated', collect)
    .option('--arg-file <name=path>', 'an argument read from a file; may be repeated', collect)
    .option('--out <path>', 'save the result, such as a picture, to a new file')
    .action(async (tool: string, options: CallOptions) =>
      (await import('./call.js')).call(tool, options),
    );
}

/** The flags that name a running server. */
export function withServerOptions(command: Command): Command {
  return command
    .option('--host <host>', "the server's host (default: this machine)")
    .addOption(portOption("the server's port (default: MCP_PORT, or 3714)"))
    .addOption(new Option('--url <url>', "the server's URL").conflicts(['host', 'port']))
    .option('--auth-token <token>', 'your token (default: MCP_UNIFI_AUTH_TOKEN)')
    .addOption(jsonOption());
}
