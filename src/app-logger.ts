import { pick } from 'es-toolkit/object';
import { Logger, type Params, PinoLogger } from 'nestjs-pino';
import { pino } from 'pino';
import { type Fields, mapStrings, textOf } from './common/json.js';
import { printable } from './common/text/printable.js';
import { redact } from './common/redact.js';
import type { Settings } from './config/settings.js';

/** Nest's account of its own start. A failed start is reported once, by the command. */
const BOOT_CONTEXTS = new Set<unknown>([
  'NestFactory',
  'InstanceLoader',
  'RoutesResolver',
  'RouterExplorer',
  'NestApplication',
  'ExceptionHandler',
]);

const MAX_TEXT_LENGTH = 4_000;
const MAX_LINE_LENGTH = 16_000;

class AppLogger extends Logger {
  override log(message: unknown, ...rest: unknown[]): void {
    super[BOOT_CONTEXTS.has(rest.at(-1)) ? 'debug' : 'log'](message, ...rest);
  }

  override error(message: unknown, ...rest: unknown[]): void {
    super[BOOT_CONTEXTS.has(rest.at(-1)) ? 'debug' : 'error'](message, ...rest);
  }
}

/**
 * Pino on stderr. It is built without `LoggerModule`, whose middleware would cost every request
 * time and see its token; the audit log is the record of calls.
 */
export async function createLogger({ level, format }: Settings['log']): Promise<Logger> {
  const render = format === 'text' ? await textRenderer() : jsonLine;
  // A full disk or a reader that left costs log lines; it must not fail calls or end the process.
  if (process.stderr.listenerCount('error') === 0) process.stderr.on('error', () => undefined);
  const stream = {
    write: (line: string): void => void process.stderr.write(render(safeLine(line))),
  };
  const params: Params = {
    pinoHttp: [
      {
        level,
        base: null,
        timestamp: pino.stdTimeFunctions.isoTime,
        formatters: { level: (label) => ({ level: label }) },
      },
      stream,
    ],
  };
  return new AppLogger(new PinoLogger(params), params);
}

/** Every line passes here, so a message that quotes a client or a console is redacted and bounded. */
function safeLine(line: string): string {
  const entry = mapStrings(redact(JSON.parse(line) as Fields), shortened);
  const whole = JSON.stringify(entry);
  if (whole.length <= MAX_LINE_LENGTH) return whole;
  return JSON.stringify({ ...pick(entry, ['level', 'time', 'context', 'msg']), abridged: true });
}

/** Keeps both ends, since a stack trace follows its message. */
function shortened(text: string): string {
  if (text.length <= MAX_TEXT_LENGTH) return text;
  const half = MAX_TEXT_LENGTH / 2;
  const omitted = text.length - MAX_TEXT_LENGTH;
  return `${text.slice(0, half)} [${omitted} characters left out] ${text.slice(-half)}`;
}

/** JSON leaves some control characters as they are, and a terminal would act on them. */
function jsonLine(line: string): string {
  return `${printable(line.trimEnd())}\n`;
}

async function textRenderer(): Promise<(line: string) => string> {
  const { prettyFactory } = await import('pino-pretty');
  return prettyFactory({
    colorize: process.stderr.isTTY,
    singleLine: true,
    ignore: 'context',
    messageFormat: (entry, key) => printable(textOf(entry[key])),
  });
}
