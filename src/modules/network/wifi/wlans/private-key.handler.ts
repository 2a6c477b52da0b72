import { Injectable } from '@nestjs/common';
import {
  type ConsoleReader,
  type ConsoleWriter,
  type Fields,
  type Impact,
  type Projection,
  type Step,
  type StepHandler,
  StepKind,
  type StepTarget,
  textOf,
  ToolError,
  type WriteReceipt,
} from '../../../../index.js';
import { gone, quotedName } from '../../../../internal.js';
import { clientImpact, readFrom, type Site, SitePlanner, SiteWriter } from '../../core/index.js';
import { keysInUse, keysOf, refuseKeysWithoutWpa2, refuseWakingKeys } from './private-keys.js';
import { checkPassphrase } from './security.js';
import { isClientOf, refuseUplink, wlans } from './wlans.js';

const KEY_STEP = 'network.wlan_key';

/** A key has no id, so its step holds its WLAN's. Whoever may not change a WLAN gets no key to it. */
export function keyTarget(wlan: Fields): StepTarget {
  return {
    kind: KEY_STEP,
    tool: 'update_wlan',
    type: 'wlan_key',
    name: textOf(wlan.name),
    id: textOf(wlan._id),
  };
}

/**
 * Adds or removes one private pre-shared key, and sends the WLAN's others back as they are then.
 * Only the write looks at stored passwords, so a preview cannot test guesses at them.
 */
@StepKind(KEY_STEP)
@Injectable()
export class PrivateKeyHandler implements StepHandler {
  async read(step: Step, unifi: ConsoleReader): Promise<Fields | null> {
    return keyIn(await readFrom(wlans.at, new SitePlanner(unifi), step.id), step) ?? null;
  }

  async write(step: Step, unifi: ConsoleWriter): Promise<WriteReceipt> {
    const site = new SiteWriter(unifi);
    const wlan = (await readFrom(wlans.at, site, step.id)) ?? gone(wlans, step);
    const held = keyIn(wlan, step);
    if (step.after && held)
      throw new ToolError('conflict', `WLAN '${step.name}' already has that key.`);
    if (step.before && held?.networkconf_id !== step.before.networkconf_id)
      throw new ToolError('not_found', `WLAN '${step.name}' has no such key for that network.`);
    await wlans.at.update(site, wlan, keyPatch(wlan, step, held));
    return { id: step.id };
  }

  async project(step: Step): Promise<Projection[]> {
    const edit = (wlan: Fields): Fields => {
      // By its network and not its password, or a later call could tell whether a guess is right.
      const network = step.before?.networkconf_id;
      const removed = step.before
        ? keysOf(wlan).findLast((key) => key.networkconf_id === network)
        : undefined;
      return { ...wlan, ...keyPatch(wlan, step, removed) };
    };
    return [{ field: '_id', id: step.id, edit }];
  }

  async assess(step: Step, unifi: ConsoleReader): Promise<Impact> {
    const site = new SitePlanner(unifi);
    const wlan = (await readFrom(wlans.at, site, step.id)) ?? gone(wlans, step);
    refuseWakingKeys(wlan);
    if (!step.after) return removalImpact(site, wlan, step);
    refuseKeysWithoutWpa2(wlan);
    checkPassphrase(step.after.password);
    await refuseUplink(site, textOf(step.after.networkconf_id));
    if (keysInUse(wlan).length > 0) return {};
    const risk =
      "With private keys on, the console may stop taking the WLAN's own passphrase. Add that as a key too.";
    const reason = `This server is connected to WLAN ${quotedName(step.name)}.`;
    return { ...(await clientImpact(site, isClientOf(wlan), reason)), warnings: [risk] };
  }

  async lookalikes(step: Step, unifi: ConsoleReader): Promise<string[]> {
    return (await this.read(step, unifi)) ? [step.id] : [];
  }
}

function keyPatch(wlan: Fields, step: Step, held: Fields | undefined): Fields {
  const others = keysOf(wlan).filter((key) => key !== held);
  return {
    private_preshared_keys: step.after ? [...others, step.after] : others,
    private_preshared_keys_enabled: !!step.after || keysInUse(wlan).length > 1,
  };
}

function keyIn(wlan: Fields | undefined, { before, after }: Step): Fields | undefined {
  return keysOf(wlan).find(({ password }) => password === (after ?? before)?.password);
}

/** The console does not say which key a client used, only which network it is on. */
async function removalImpact(site: Site, wlan: Fields, step: Step): Promise<Impact> {
  const impact = await clientImpact(
    site,
    (client) => isClientOf(wlan)(client) && client.network_id === step.before?.networkconf_id,
    `This server may be connected to WLAN ${quotedName(step.name)} with that key.`,
  );
  const last = "This is the last key, so only the WLAN's own passphrase works afterwards.";
  return { ...impact, warnings: keysOf(wlan).length === 1 ? [last] : [] };
}
