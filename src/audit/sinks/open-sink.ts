import { constants, createWriteStream, openSync, statSync } from 'node:fs';
import { Socket } from 'node:net';
import { Writable } from 'node:stream';
import { messageOf, StartupError } from '../../common/errors.js';
import type { AuditSettings } from '../../config/settings.js';
import { FileSink } from './file-sink.js';
import type { Sink } from './sink.js';
import { StreamSink } from './stream-sink.js';

/** The configured sink, proven writable. */
export async function openSink(settings: AuditSettings): Promise<Sink> {
  let sink: Sink | undefined;
  try {
    sink = await createSink(settings);
    await sink.probe();
    return sink;
  } catch (error) {
    sink?.close();
    const setting = {
      file: `MCP_UNIFI_AUDIT_PATH (${settings.path})`,
      syslog: `MCP_UNIFI_AUDIT_SYSLOG_ADDRESS (${settings.syslogAddress})`,
    }[settings.sink as string];
    throw new StartupError(
      `The audit log cannot be written: ${messageOf(error)}. Check ${setting ?? 'MCP_UNIFI_AUDIT_SINK'}.`,
    );
  }
}

async function createSink(settings: AuditSettings): Promise<Sink> {
  switch (settings.sink) {
    case 'file':
      return fileSink(settings);
    case 'stdout':
      return new StreamSink(() => process.stdout);
    case 'stderr':
      return new StreamSink(() => process.stderr);
    case 'syslog':
      return (await import('./syslog-sinks.js')).openSyslog(settings.syslogAddress);
    case 'none':
      return new StreamSink(() => new Writable({ write: (_text, _encoding, done) => done() }));
  }
}

function fileSink({ path, rotateBytes }: AuditSettings): Sink {
  if (path === '/dev/stdout') return new StreamSink(() => process.stdout);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats === undefined || stats.isFile()) return new FileSink(path, rotateBytes);
  if (!stats.isFIFO()) return new StreamSink(() => createWriteStream(path, { flags: 'a' }));
  // Without O_NONBLOCK, opening a pipe that nobody reads would wait for ever.
  const flags = constants.O_WRONLY | constants.O_NONBLOCK;
  return new StreamSink(() => new Socket({ fd: openSync(path, flags), readable: false }));
}
