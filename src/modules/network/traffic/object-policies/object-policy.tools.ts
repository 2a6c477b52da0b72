import { type Change, type Fields, ListArgs, Tool } from '../../../../index.js';
import { NetworkApi, NetworkArea, RecordRef, RecordUpdate } from '../../core/index.js';
import { NewObjectPolicy, newObjectPolicy, targetsOf } from './new-object-policy.js';
import { objectPolicies } from './object-policies.js';

@NetworkArea('object_policies', objectPolicies)
export class ObjectPolicyTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_object_policies',
    effect: 'read',
    description: 'List the policies that block, limit or route the internet of clients or groups.',
    keywords: 'object-oriented manager oon parental controls kids',
    rows: objectPolicies.summary,
  })
  list(args: ListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).list(objectPolicies);
  }

  @Tool({
    name: 'create_object_policy',
    effect: 'write',
    description:
      'Block the internet, apps or domains for some clients or client groups, limit their speed, or route them.',
    keywords: 'object-oriented oon parental kids pause controls bedtime screen time social media',
  })
  async create(args: NewObjectPolicy): Promise<Change> {
    const site = this.network.on(args.controller);
    return site.planCreate(objectPolicies, await newObjectPolicy(site, args));
  }

  @Tool({
    name: 'update_object_policy',
    effect: 'write',
    description: 'Change, enable or disable an object policy.',
    keywords: 'toggle pause schedule',
  })
  async update({ controller, id, updates }: RecordUpdate): Promise<Change> {
    const site = this.network.on(controller);
    // The console has further kinds of target, which a caller who names the kind gives by id.
    const isTyped = !updates.targets || updates.target_type;
    const targets = isTyped ? {} : await targetsOf(site, updates.targets);
    return site.planUpdate(objectPolicies, id, { ...updates, ...targets });
  }

  @Tool({
    name: 'delete_object_policy',
    effect: 'destructive',
    confirm: true,
    description: 'Delete an object policy.',
    keywords: 'parental kids',
  })
  delete({ controller, id }: RecordRef): Promise<Change> {
    return this.network.on(controller).planDelete(objectPolicies, id);
  }
}
