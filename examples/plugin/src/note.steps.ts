import { Injectable } from '@nestjs/common';
import {
  type ConsoleReader,
  type ConsoleWriter,
  type Step,
  type StepHandler,
  StepKind,
} from 'mcp-unifi';
import { type Client, clientPath } from './clients.js';

export const NOTE_STEP = 'example.note';

/** Reads and writes one note. The server previews, verifies and undoes with these two alone. */
@StepKind(NOTE_STEP)
@Injectable()
export class NoteSteps implements StepHandler {
  async read(step: Step, unifi: ConsoleReader): Promise<Client | null> {
    const { data } = await unifi.get<{ data: Client[] }>('network', clientPath(unifi, step.id));
    return data[0] ? { note: '', ...data[0] } : null;
  }

  async write(step: Step, unifi: ConsoleWriter): Promise<void> {
    await unifi.send('network', clientPath(unifi, step.id), { method: 'PUT', body: step.after });
  }
}
