import { Injectable, Logger } from '@nestjs/common';
import { messageOf, ToolError } from '../../common/errors.js';
import { isImmutable } from '../../common/immutable.js';
import { inTurnsIfLong } from '../../common/async/in-turns.js';
import { fieldsIn } from '../../common/json.js';
import { atOnce } from '../../common/async/pausable.js';
import { maskQuoted, redact, redactText, secretsIn } from '../../common/redact.js';
import { Settings } from '../../config/settings.js';
import type { ListArgs } from '../args/base-args.js';
import type { ToolDefinition } from '../catalogue/tool-definition.js';
import { Excerpt } from './excerpt.js';
import type { FoundRows } from './find-rows.js';
import { fits, type ListShaping, pageOf, rowsFoundIn } from './page.js';
import { Picture } from './picture.js';
import { type Reply, replyOf } from './reply.js';

/** Enough for the few ways in which clients read one list within the cache's lifetime. */
const MAX_SHAPES_PER_RESULT = 16;

interface Shaping extends ListShaping {
  /** Fields to mask in place of the tool's own. */
  readonly secrets?: readonly string[];
}

/** Every result and every error passes through here, to be redacted and shaped into a reply. */
@Injectable()
export class Exit {
  private readonly logger = new Logger(Exit.name);
  private readonly shaped = new WeakMap<object, Map<string, Reply>>();

  constructor(private readonly settings: Settings) {}

  /** The reply that was kept with an immutable result. `variant` is whatever else it depends on. */
  kept(tool: ToolDefinition, args: object, result: unknown, variant?: string): Reply | undefined {
    if (variant === undefined || !isImmutable(result)) return undefined;
    return this.shaped.get(result)?.get(tool.name + variant + JSON.stringify(args));
  }

  /** Keeps a reply for as long as its result lasts, if that is immutable, as a cached list is. */
  keep(
    tool: ToolDefinition,
    args: object,
    result: unknown,
    variant: string | undefined,
    reply: Reply,
  ): Reply {
    if (variant === undefined || !isImmutable(result)) return reply;
    const replies = this.shaped.get(result) ?? new Map<string, Reply>();
    if (replies.size >= MAX_SHAPES_PER_RESULT) replies.clear();
    this.shaped.set(result, replies.set(tool.name + variant + JSON.stringify(args), reply));
    return reply;
  }

  failure(cause: unknown, args?: unknown, secrets?: readonly string[]): Reply {
    const quoted = secretsIn(args, secrets);
    const { kind, message, details } =
      cause instanceof ToolError ? cause : this.crash(cause, quoted);
    const value = {
      error: maskQuoted(redactText(message), quoted),
      stub_mode: this.settings.simulated,
      ...redact(details, { secrets, reveal: true }),
    };
    return { ...replyOf(value), failure: kind };
  }

  /**
   * As `shape`, but it also searches, filters and sorts a list, and long work takes turns with other
   * calls. Short work gives its reply at once, so that calls which wake together can share it.
   */
  shapeRead(
    tool: ToolDefinition,
    args: object,
    result: unknown,
    shaping: Shaping,
  ): Reply | Promise<Reply> {
    if (!tool.rows) return this.shape(tool, args, result, shaping);
    const asked = args as ListArgs;
    const page = (found?: FoundRows): Reply | Promise<Reply> =>
      inTurnsIfLong(pageOf(tool, result, asked, this.wholeRecords, { ...shaping, found }));
    return shaping.query || asked.search
      ? rowsFoundIn(tool, result, asked, shaping).then(page)
      : page();
  }

  shape(tool: ToolDefinition, args: object, result: unknown, shaping: Shaping = {}): Reply {
    const { wholeRecords } = this;
    if (tool.rows) return atOnce(pageOf(tool, result, args as ListArgs, wholeRecords, shaping));
    const { secrets = tool.secrets, annotator } = shaping;
    const { shown, record } = result instanceof Excerpt ? result : { shown: result, record: {} };
    const annotated = (value: unknown): Reply => {
      const { controller = '' } = args as Partial<ListArgs>;
      if (wholeRecords || !annotator) return replyOf(value);
      const explained = replyOf(annotator.annotate(value, controller, record));
      if (fits(explained)) return explained;
      // A tool that cut its result to fit left no room for additions.
      const plain = replyOf(value);
      return fits(plain) ? plain : explained;
    };
    if (!(result instanceof Picture))
      return annotated(redact(shown ?? null, { secrets, reveal: true }));

    const about = {
      ...fieldsIn(annotated(redact(result.about)).value),
      format: 'jpeg',
      size_bytes: result.jpeg.length,
    };
    if (wholeRecords) return replyOf({ ...about, data: result.jpeg.toString('base64') });
    return { ...replyOf(about), picture: result };
  }

  private get wholeRecords(): boolean {
    return this.settings.results.detail === 'full';
  }

  /** The cause stays in the server's log: it may hold paths, queries or other callers' data. */
  private crash(cause: unknown, quoted: readonly string[]): ToolError {
    const trace = cause instanceof Error ? (cause.stack ?? cause.message) : messageOf(cause);
    this.logger.error(`A call failed unexpectedly: ${maskQuoted(redactText(trace), quoted)}`);
    return new ToolError(
      'internal',
      "The call failed inside the server. The server's log has the cause.",
    );
  }
}
