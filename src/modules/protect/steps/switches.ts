import {
  type ConsoleWriter,
  type Fields,
  fieldsIn,
  recordPath,
  recordsIn,
  type Step,
} from '../../../index.js';
import type { Api, KindName } from '../api/kinds.js';
import type { ProtectClient } from '../api/protect-client.js';

/** State that is read in one place and set through routes of its own, yet can be set back. */
interface Switch {
  read(protect: ProtectClient, step: Step): Promise<Fields | null>;
  write(protect: ProtectClient<ConsoleWriter>, step: Step, wanted: Fields): Promise<unknown>;
}

export const STREAM_QUALITIES = ['high', 'medium', 'low', 'package'] as const;

/** Protect refuses an empty message, but drops one whose time has passed. */
const NO_MESSAGE = { type: 'DO_NOT_DISTURB', resetAt: 0 };
const MESSAGES_WITH_TEXT: readonly unknown[] = ['CUSTOM_MESSAGE', 'IMAGE'];

const cameraPath = (step: Step): string => recordPath('/cameras', step.id);

async function fromRecord(
  protect: ProtectClient,
  step: Step,
  view: (record: Fields) => Fields,
): Promise<Fields | null> {
  const records = await protect.list(step.type as KindName, step.context?.api as Api);
  const record = records.find(({ id }) => id === step.id);
  return record ? view(record) : null;
}

function messageOn({ lcdMessage }: Fields): Fields {
  const { type, text, resetAt = null } = fieldsIn(lcdMessage);
  if (type === undefined) return { lcdMessage: null };
  return { lcdMessage: { type, resetAt, ...(MESSAGES_WITH_TEXT.includes(type) && { text }) } };
}

/** Only whether each stream exists, which keeps the addresses out of results and the journal. */
export async function streamsOf(protect: ProtectClient, cameraId: string): Promise<Fields> {
  const urls = await protect.object(
    'integration',
    `${recordPath('/cameras', cameraId)}/rtsps-stream`,
  );
  return Object.fromEntries(STREAM_QUALITIES.map((quality) => [quality, Boolean(urls[quality])]));
}

export const SWITCHES = {
  message: {
    read: (protect, step) => fromRecord(protect, step, messageOn),
    write: (protect, step, { lcdMessage }) =>
      protect.send(step.context?.api as Api, 'PATCH', cameraPath(step), {
        body: { lcdMessage: lcdMessage ?? NO_MESSAGE },
      }),
  },

  /** A slot or `stopped`: null would count as equal to slot 0. */
  patrol: {
    read: (protect, step) =>
      fromRecord(protect, step, ({ activePatrolSlot }) => ({
        patrol: activePatrolSlot ?? 'stopped',
      })),
    write(protect, step, { patrol: slot }) {
      const action = typeof slot === 'number' ? `start/${slot}` : 'stop';
      return protect.send('integration', 'POST', `${cameraPath(step)}/ptz/patrol/${action}`);
    },
  },

  streams: {
    read: (protect, step) => streamsOf(protect, step.id),
    async write(protect, step, wanted) {
      const path = `${cameraPath(step)}/rtsps-stream`;
      const qualities = Object.keys(wanted);
      if (qualities.length === 0) return undefined;
      return Object.values(wanted).includes(true)
        ? protect.send('integration', 'POST', path, { body: { qualities } })
        : protect.send('integration', 'DELETE', path, { query: { qualities } });
    },
  },

  output: {
    read: (protect, step) =>
      fromRecord(protect, step, ({ outputs }) => {
        const output = recordsIn(outputs).find(({ id }) => id === step.context?.output);
        // `offOtp` is off too: the relay overheated.
        return { state: output?.state === 'on' ? 'on' : 'off' };
      }),
    write(protect, step, body) {
      const path = `${recordPath('/relays', step.id)}/outputs/${Number(step.context?.output)}/activate`;
      return protect.send('integration', 'POST', path, { body });
    },
  },

  /** A step sets either `armed` or `armProfileId`. */
  alarm: {
    async read(protect) {
      const { armMode } = await protect.object('integration', '/nvrs');
      const { status = 'disabled', armProfileId = null } = fieldsIn(armMode);
      return { armed: status !== 'disabled', status, armProfileId };
    },
    write: (protect, _step, wanted) =>
      'armed' in wanted
        ? protect.send(
            'integration',
            'POST',
            `/arm-profiles/${wanted.armed ? 'enable' : 'disable'}`,
          )
        : protect.send('integration', 'PATCH', '/arm-profiles/settings', { body: wanted }),
  },
} satisfies Record<string, Switch>;

export type SwitchName = keyof typeof SWITCHES;

export function switchOf(step: Step): Switch {
  return SWITCHES[step.context?.switch as SwitchName];
}
