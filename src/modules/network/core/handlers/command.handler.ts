import { Injectable } from '@nestjs/common';
import {
  type ConsoleReader,
  type ConsoleWriter,
  type Impact,
  type Step,
  type StepHandler,
  StepKind,
  type WriteReceipt,
} from '../../../../index.js';
import { SiteWriter } from '../api/site-api.js';
import { Descriptions } from '../network-area.js';
import { SitePlanner } from '../planning/site-planner.js';
import { COMMAND_STEP } from '../resources/command.js';

@StepKind(COMMAND_STEP)
@Injectable()
export class CommandHandler implements StepHandler {
  constructor(private readonly descriptions: Descriptions) {}

  async read(): Promise<null> {
    return null;
  }

  async write(step: Step, unifi: ConsoleWriter): Promise<WriteReceipt> {
    const { api = 'classic', path, send } = this.descriptions.command(step.tool);
    const site = new SiteWriter(unifi);
    const url = typeof path === 'string' ? path : path(step);
    return { reply: await (send?.(site, step) ?? site.send(api, 'POST', url, step.after)) };
  }

  async missingEffect(step: Step, unifi: ConsoleReader): Promise<string | undefined> {
    return this.descriptions.command(step.tool).missingEffect?.(new SitePlanner(unifi), step);
  }

  async assess(step: Step, unifi: ConsoleReader): Promise<Impact> {
    const command = this.descriptions.command(step.tool);
    return (await command.impact?.(new SitePlanner(unifi), step)) ?? {};
  }
}
