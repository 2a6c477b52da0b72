import { Injectable } from '@nestjs/common';
import { pick } from 'es-toolkit/object';
import {
  type ConsoleReader,
  type ConsoleWriter,
  type Impact,
  invert,
  type Projection,
  type Step,
  StepKind,
  ToolError,
} from '../../../../index.js';
import { relayed, ResourceHandler } from '../../../../internal.js';
import { type SiteApi, SiteWriter } from '../api/site-api.js';
import { Descriptions } from '../network-area.js';
import { asStorable } from '../planning/console-rules.js';
import { PlannedSteps } from '../planning/planned-steps.js';
import { RECORD_STEP, revision } from '../planning/record-steps.js';
import { SitePlanner } from '../planning/site-planner.js';
import { referrersOf } from '../resources/references.js';
import type { Resource, Site } from '../resources/resource.js';
import { assess } from './assess.js';
import { relatedTo } from './related-records.js';

/** Adds Network's checks, references and undo to the host's handling of described records. */
@StepKind(RECORD_STEP)
@Injectable()
export class RecordHandler extends ResourceHandler<SiteApi, SiteWriter> {
  constructor(private readonly descriptions: Descriptions) {
    super();
  }

  async assess(step: Step, unifi: ConsoleReader, allSteps: readonly Step[]): Promise<Impact> {
    const site = new SitePlanner(unifi, PlannedSteps.before(step, allSteps));
    return assess(site, this.resourceOf(step), step, this.descriptions.resources);
  }

  /** Goes through the write with a writer that sends nothing, so the two cannot differ. */
  readAhead(step: Step, unifi: ConsoleReader): Promise<unknown> {
    const send = (): Promise<never> => Promise.reject(new ToolError('conflict', 'Not sent yet.'));
    const idle = { ...relayed(unifi, (read) => read.send()), send };
    const isListed = step.action === 'create';
    return Promise.all([super.write(step, idle), isListed && this.lookalikes(step, unifi)]);
  }

  override async project(step: Step, unifi: ConsoleReader): Promise<Projection[]> {
    const { at } = this.resourceOf(step);
    return at.project?.(step, at.ids[0], new SitePlanner(unifi)) ?? [];
  }

  related(step: Step, unifi: ConsoleReader): ReturnType<typeof relatedTo> {
    return relatedTo(new SitePlanner(unifi), this.resourceOf(step), step);
  }

  /**
   * A record made again gets new ids. Its old ids serve as placeholders for them, so writing an old
   * id into another record points that one at the new record.
   */
  async inverse(step: Step, unifi: ConsoleReader): Promise<Step[]> {
    const target = this.resourceOf(step);
    const site = new SitePlanner(unifi);
    if (target.inverse) return target.inverse(step, site);
    if (step.action === 'create') {
      return [{ ...invert(step), irreversible: target.irreversible?.delete }];
    }
    const after = (await target.migrate?.(step.before ?? {}, site)) ?? step.before;
    const inverse = asStorable(target, { ...invert(step), after });
    if (step.action !== 'delete') return [inverse];
    const ids = [step.id, ...Object.keys(step.aliases ?? {})];
    const referrers = await referrersOf(site, this.descriptions.resources, target, ids);
    const repairs = referrers.flatMap(({ resource, record, fields }) => {
      const tool = resource.tools.update ?? resource.tools.create;
      return tool ? [revision(resource, record, pick(record, fields), { tool })] : [];
    });
    return [inverse, ...repairs];
  }

  protected resourceOf(step: Step): Resource {
    return this.descriptions.resourceOf(step);
  }

  protected readerOf(unifi: ConsoleReader): Site {
    return new SitePlanner(unifi);
  }

  protected writerOf(unifi: ConsoleWriter): SiteWriter {
    return new SiteWriter(unifi);
  }
}
