import { Injectable } from '@nestjs/common';
import { Matches } from 'class-validator';
import {
  Arg,
  type Change,
  Consoles,
  type Fields,
  findRecord,
  ListArgs,
  ModuleTag,
  Tool,
  updateStep,
  WriteArgs,
} from 'mcp-unifi';
import { knownClients } from './clients.js';
import { NOTE_STEP } from './note.steps.js';
import { AssetSettings } from './settings.js';

class TagAssetArgs extends WriteArgs {
  @Arg.mac("The client's MAC")
  mac!: string;

  @Arg.text('Such as IT-0042')
  @Matches(/^[\w-]{1,32}$/)
  tag!: string;
}

@ModuleTag('example')
@Injectable()
export class AssetTools {
  constructor(
    private readonly consoles: Consoles,
    private readonly settings: AssetSettings,
  ) {}

  @Tool({
    name: 'example_list_assets',
    effect: 'read',
    description: 'List known clients with their asset tags. An untagged one has null.',
    rows: ['mac', 'name', 'hostname', 'tag'],
  })
  async list(args: ListArgs): Promise<Fields[]> {
    const { label } = this.settings;
    const clients = await knownClients(this.consoles.reader(args.controller));
    return clients.map((client) => {
      const line = client.note?.split('\n').find((each) => each.startsWith(label));
      return { ...client, tag: line?.slice(label.length).trim() ?? null };
    });
  }

  /** A writing tool only plans. `NoteSteps` writes, when the server has checked the plan. */
  @Tool({
    name: 'example_tag_asset',
    effect: 'write',
    description: "Put an asset tag in a client's note. The rest of the note stays.",
  })
  async tag({ controller, mac, tag }: TagAssetArgs): Promise<Change> {
    const { label } = this.settings;
    const clients = await knownClients(this.consoles.reader(controller));
    const { _id: id, note = '' } = findRecord(clients, mac, { noun: 'client', ids: ['mac'] });
    const kept = note ? note.split('\n').filter((line) => !line.startsWith(label)) : [];
    const target = { kind: NOTE_STEP, tool: 'example_tag_asset', type: 'client', name: mac, id };
    return {
      summary: `Tag ${mac} as ${tag}`,
      steps: [updateStep(target, { note }, { note: [...kept, `${label} ${tag}`].join('\n') })],
      result: () => ({ mac, tag }),
    };
  }
}
