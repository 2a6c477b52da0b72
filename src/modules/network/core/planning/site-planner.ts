import {
  type Change,
  type ConsoleReader,
  type Fields,
  findRecord,
  type Step,
  type StepOptions,
  ToolError,
} from '../../../../index.js';
import { earlierSteps, sideBySide } from '../../../../internal.js';
import { ifOffered } from '../api/if-offered.js';
import { SiteApi } from '../api/site-api.js';
import { recordWith } from '../collections/collection.js';
import {
  hasId,
  idOf,
  nameOf,
  type Resource,
  type Site,
  type Target,
} from '../resources/resource.js';
import { createChange, deleteChange, updateChange, type UpdateEnvelope } from './envelopes.js';
import { PlannedSteps } from './planned-steps.js';
import { prepare } from './prepare.js';
import { creation, deletion, externalIdOf, revision } from './record-steps.js';

export { applied } from './planned-steps.js';

/** A `Site` that can also plan the whole change of a plain create, update or delete tool. */
export class SitePlanner extends SiteApi implements Site {
  private readonly planned: PlannedSteps;

  constructor(unifi: ConsoleReader, pending: readonly Step[] | PlannedSteps = []) {
    super(unifi);
    this.planned = pending instanceof PlannedSteps ? pending : PlannedSteps.of(pending);
  }

  get pending(): readonly Step[] {
    return this.planned.all;
  }

  after(steps: readonly Step[]): SitePlanner {
    return new SitePlanner(this.unifi, this.planned.followedBy(steps));
  }

  isPlanned(type: string, id: string): boolean {
    return this.planned.touches(type, id);
  }

  async list(resource: Resource): Promise<Fields[]> {
    const [, stored] = await sideBySide([
      resource.requires?.(this, 'read'),
      resource.at.list(this),
    ]);
    return this.planned.records(resource, stored);
  }

  async sharing(resource: Resource, record: Fields, fields: readonly string[]): Promise<Fields[]> {
    return this.planned.sharing(resource, await resource.at.list(this), record, fields);
  }

  async listIfAny(resource: Resource): Promise<Fields[]> {
    return (await ifOffered(this.list(resource))) ?? [];
  }

  async get(resource: Resource, target: Target): Promise<Fields> {
    if (typeof target !== 'string') return target;
    const records = await this.list(resource);
    const exact = target && recordWith(records, resource.at.ids[0], target);
    if (exact) return exact;
    const counterpart =
      resource.viewOf && (await findByOtherApiId(this, resource, resource.viewOf, records, target));
    return (
      counterpart ??
      findRecord(records, target, {
        noun: resource.noun,
        ids: resource.at.ids,
        nameOf: (record) => nameOf(resource, record),
        otherNames: resource.otherNames,
      })
    );
  }

  find(resource: Resource, reference: string): Promise<Fields | undefined> {
    return this.get(resource, reference).catch((error: unknown) => {
      if (error instanceof ToolError && ['not_found', 'invalid'].includes(error.kind))
        return undefined;
      throw error;
    });
  }

  async createStep(resource: Resource, fields: Fields, options?: StepOptions): Promise<Step> {
    const step = creation(resource, await prepare(this, resource, fields), options);
    // Only a later call of a set can need the id by which the other API knows the record.
    const field = earlierSteps(this.unifi) && resource.at.otherApiId;
    return field ? { ...step, aliases: { ...step.aliases, [externalIdOf(step)]: field } } : step;
  }

  async updateStep(
    resource: Resource,
    target: Target,
    patch: Fields,
    options?: StepOptions,
  ): Promise<Step> {
    const current = await this.getToWrite(resource, target);
    return revision(resource, current, await prepare(this, resource, patch, current), options);
  }

  async deleteStep(resource: Resource, target: Target, options?: StepOptions): Promise<Step> {
    const record = await this.getToWrite(resource, target);
    const context = await resource.at.placeOf?.(this, record);
    return { ...deletion(resource, record, options), context };
  }

  async planCreate(resource: Resource, fields: Fields, options?: StepOptions): Promise<Change> {
    return createChange(resource, await this.createStep(resource, fields, options));
  }

  async planUpdate(
    resource: Resource,
    target: Target,
    patch: Fields,
    options?: StepOptions & UpdateEnvelope,
  ): Promise<Change> {
    return updateChange(resource, await this.updateStep(resource, target, patch, options), options);
  }

  async planDelete(resource: Resource, target: Target, options?: StepOptions): Promise<Change> {
    const record = await this.getToWrite(resource, target);
    return deleteChange(resource, await this.deleteStep(resource, record, options), record);
  }

  async getToWrite(resource: Resource, target: Target): Promise<Fields> {
    const [, record] = await sideBySide([
      resource.requires?.(this, 'write'),
      this.get(resource, target),
    ]);
    return record;
  }
}

/** The record that callers mean by an id from a list of the other API's view. */
async function findByOtherApiId(
  site: Site,
  resource: Resource,
  viewOf: Resource,
  records: readonly Fields[],
  id: string,
): Promise<Fields | undefined> {
  if (records.some((record) => idOf(resource, record) === id)) return undefined;
  const counterpart = (await site.listIfAny(viewOf)).find((record) => hasId(viewOf, record, id));
  if (!counterpart) return undefined;
  const name = nameOf(viewOf, counterpart);
  const linked = records.find((record) => idOf(resource, record) === counterpart.external_id);
  if (linked) return linked;
  const namesakes = records.filter((record) => nameOf(resource, record) === name);
  return namesakes.length === 1 ? namesakes[0] : undefined;
}
